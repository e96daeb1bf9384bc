// Opening, downloading and uploading, and the text of the game so far.
import { alertOf, messageOf, tell } from "./alerts.js";
import { button, byId, make, offerFile, onClick } from "./dom.js";
import { ask, pageAddress, published, send } from "./engine.js";
import { focusGame } from "./keyboard.js";

/** @param {Wanted} wanted */
export async function download(wanted) {
  const file = await send("download", wanted);
  if (file) offerFile(file.name, file.bytes);
}

/** Puts a link to the present turn on the clipboard, or else shows it. */
export async function offerLink() {
  const link = await send("link", {});
  if (!link) return;
  try {
    await navigator.clipboard.writeText(`${pageAddress}#${link}`);
    tell("The link is copied. It holds the recording, and opens the debugger at this turn.");
  } catch {
    showText("Link to this turn", `${pageAddress}#${link}`);
  }
}

/** @param {string} title @param {string} text */
function showText(title, text) {
  byId("history-title").textContent = title;
  byId("printed").textContent = text;
  byId("history", HTMLDialogElement).showModal();
  byId("printed").focus();
  byId("printed").scrollTop = byId("printed").scrollHeight;
}

async function listKept() {
  const [items, opened] = await Promise.all([ask("items", {}), ask("opened", {})]);
  const itemRows = items.map(({ id, kind, time, about }) => {
    const remove = () => confirm(`Remove this ${kind} for good?\n${about}`) && send("remove", { id }).then(listKept);
    const row = make("li", "", make("div", "", about, make("small", "", `${kind}, ${time}`)));
    if (kind !== "disk" && kind !== "files") row.append(button("Download", () => download({ file: "save", id })));
    if (kind !== "files") row.append(button("Disk image", () => download({ file: "disk", id })));
    row.append(button("Remove", remove));
    return row;
  });
  byId("items").replaceChildren(...(items.length > 0 ? itemRows : [make("li", "muted", "Nothing is saved yet.")]));
  const openedRow = (/** @type {string} */ name) =>
    make("li", "", make("div", "", name), button("Open", () => goTo(`opened=${encodeURIComponent(name)}`)),
      button("Forget", () => send("forget", { name }).then(listKept)));
  byId("opened").replaceChildren(...opened.map(openedRow));
  byId("opened-before").hidden = opened.length === 0;
}

/** @param {string} link */
function goTo(link) {
  byId("files", HTMLDialogElement).close();
  location.hash = link;
}

function showFiles() {
  byId("files-said").textContent = "";
  byId("files", HTMLDialogElement).showModal();
  byId("pick").focus();
  listKept();
}

/** @param {DroppedFile[]} files */
async function take(files) {
  if (files.length === 0) return tell("There is no file in that.");
  tell("Reading…");
  const taken = await send("take", { files });
  if (!taken) return;
  if (taken.link !== undefined || taken.replayed) {
    byId("files", HTMLDialogElement).close();
    alertOf("news", "");
  } else await listKept();
  if (taken.link !== undefined) history.replaceState(null, "", `#${taken.link}`);
  if (taken.replayed) showText("Replay", taken.replayed.text);
  tell([...taken.said, taken.replayed?.failure ?? ""].join(" ").trim());
}

/** @param {FileSystemEntry} entry @returns {Promise<DroppedFile[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const blob = await new Promise((got, failed) => /** @type {FileSystemFileEntry} */ (entry).file(got, failed));
    return [{ path: entry.fullPath.replace(/^\//, ""), blob }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {DroppedFile[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.filter((it) => !it.name.startsWith(".")).map(filesUnder))).flat());
  }
}

/** @param {File} blob @returns {DroppedFile} */
const pickedFile = (blob) => ({ path: blob.webkitRelativePath || blob.name, blob });

function attachDropping() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    document.body.classList.toggle("dropping", hasFiles(event));
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    const found = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : file ? [pickedFile(file)] : [];
    });
    Promise.all(found).then((files) => take(files.flat()), (error) => tell(`${messageOf(error)} Pick it under Files instead.`));
  });
}

/** A pasted program is offered to be run. Any other text is typed at the game. @param {ClipboardEvent} event */
async function onPaste(event) {
  if (event.target instanceof Element && event.target.closest("dialog, #debugger")) return;
  event.preventDefault();
  const [text, files] = [event.clipboardData?.getData("text") ?? "", [...(event.clipboardData?.files ?? [])]];
  if (files.length > 0) return take(files.map(pickedFile));
  if (!(await send("paste", { text }))) return;
  showFiles();
  byId("pasting", HTMLDetailsElement).open = true;
  byId("listing-text", HTMLTextAreaElement).value = text;
  byId("run-listing").focus();
}

export function attachFiles() {
  for (const id of ["show-files", "open-other"]) onClick(id, showFiles);
  for (const picker of document.querySelectorAll("button")) {
    const { picks, closes } = picker.dataset;
    if (picks) picker.addEventListener("click", () => byId(picks).click());
    if (closes !== undefined) picker.addEventListener("click", () => picker.closest("dialog")?.close());
  }
  for (const id of ["files", "history"]) byId(id).addEventListener("close", focusGame);
  for (const id of ["pick-files", "pick-folder", "pick-disk"]) {
    const input = byId(id, HTMLInputElement);
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])].map(pickedFile).filter(({ path }) => !path.includes("/."));
      input.value = "";
      if (id !== "pick-disk") return take(files);
      byId("files", HTMLDialogElement).close();
      return send("takeDisk", { file: files[0] });
    });
  }
  byId("open-own").textContent = published.library === null ? `Play ${published.title}` : "Go to the Main Hall";
  onClick("open-own", () => goTo(published.library === null ? "play" : "hall"));
  onClick("run-listing", () => take([{ path: "pasted listing", blob: new Blob([byId("listing-text", HTMLTextAreaElement).value]) }]));
  onClick("download-recording", () => download({ file: "recording" }));
  onClick("download-printout", () => download({ file: "printout" }));
  onClick("copy-link", offerLink);
  onClick("show-history", () => ask("transcript", {}).then((text) => showText("History", text), (error) => tell(messageOf(error))));
  onClick("download-printed", () => offerFile("transcript.txt", byId("printed").textContent));
  document.addEventListener("paste", onPaste);
  attachDropping();
}
