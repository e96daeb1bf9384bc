// The debugger's panes. Each button stands for one of its commands.
import { button, byId, having, isStale, make, onClick, setText } from "./dom.js";
import { send } from "./engine.js";
import { download, offerLink } from "./files.js";
import { focusGame } from "./keyboard.js";

const MOST_LOG_ROWS = 2000;

/** @type {[number, string][]} */
let listed = [];
/** The index of the row that the keyboard and the buttons act on. */
let picked = 0;
let isStopped = true;
/** @type {string[]} */
const commands = [];

/** @param {string} command */
const obey = (command) => send("obey", { command });

/** @param {number} index */
function pickLine(index) {
  const lines = byId("lines");
  const row = lines.children[index];
  if (!(row instanceof HTMLElement)) return;
  lines.querySelector(".picked")?.classList.remove("picked");
  row.classList.add("picked");
  lines.setAttribute("aria-activedescendant", row.id);
  picked = index;
  const above = row.offsetTop - lines.scrollTop;
  if (above < 0 || above + row.offsetHeight > lines.clientHeight) lines.scrollTop = row.offsetTop - lines.clientHeight / 3;
}

/** BASIC's text starts with its number, which is shown in the gutter instead. @param {[number, string]} row */
const numberLength = ([line, text]) => new RegExp(`^${line} `).exec(text)?.[0].length ?? 0;

/** @param {number} index @param {Panes} panes */
function drawLine(index, { marks, line, statement }) {
  const [row, [number, text]] = [byId("lines").children[index], listed[index]];
  const [isMarked, span] = [marks.includes(number), number === line ? (statement ?? [0, 0]) : null];
  if (!isStale(row, [isMarked, span])) return;
  const skipped = numberLength(listed[index]);
  const [from, to] = (span ?? [0, 0]).map((offset) => Math.max(offset, skipped));
  const code = [text.slice(skipped, from), to > from ? make("mark", "", text.slice(from, to)) : "", text.slice(to)];
  row.replaceChildren(make("span", "gutter", String(number)), make("span", "", ...code));
  row.classList.toggle("marked", isMarked);
  row.classList.toggle("present", span !== null);
  having(row, { "aria-selected": span !== null, "aria-description": isMarked ? "breakpoint" : "" });
}

/** @param {Panes} panes */
function drawListing(panes) {
  const [lines, sources] = [byId("lines"), byId("sources", HTMLSelectElement)];
  if (isStale(sources, [panes.sources, panes.source])) {
    const names = new Set([panes.source ?? "", ...panes.sources]);
    sources.replaceChildren(...[...names].map((name) => new Option(name, name)));
  }
  if (panes.rows) {
    listed = panes.rows;
    lines.replaceChildren();
    listed.forEach((_, index) => lines.append(having(make("div", ""), { role: "option", id: `line-${index}` })));
    lines.removeAttribute("aria-activedescendant");
  }
  listed.forEach((_, index) => drawLine(index, panes));
  if (isStale(lines, [panes.source, panes.line, panes.statement]) || panes.rows) {
    pickLine(Math.max(listed.findIndex(([line]) => line === panes.line), 0));
  }
  Object.assign(byId("code"), { hidden: !panes.code, textContent: panes.code?.join("\n") });
  lines.hidden = Boolean(panes.code) || listed.length === 0;
}

/** @param {Panes} panes */
function drawPanes(panes) {
  const { place, groups, stack, turns } = panes;
  setText(byId("stop"), `At ${place}`);
  setText(byId("stack"), stack.join("\n"));
  drawListing(panes);
  if (isStale(byId("turns"), turns)) {
    Object.assign(byId("turn"), { value: turns[0], max: turns[1] });
    byId("turns").textContent = `of ${turns[1]}`;
  }
  const words = listed.find(([line]) => line === panes.line)?.[1].toUpperCase().split(/[^\w$%]+/) ?? [];
  if (!isStale(byId("variables"), [groups, words])) return;
  const isUnnamed = (/** @type {[string, ...unknown[]]} */ [name]) => Number(!words.includes(name.replace("()", "")));
  for (const [, all] of groups) all.sort((one, other) => isUnnamed(one) - isUnnamed(other));
  const variable = (/** @type {[string, string, boolean]} */ [name, value, isArray]) => {
    const row = button("", () => obey(isArray ? `vars ${name}` : `who ${name}`));
    row.append(make("b", "", name), ` ${value}`);
    return having(row, { tabindex: -1, title: isArray ? "List its elements" : "Go back to who set it" });
  };
  byId("variables").replaceChildren(...groups.flatMap(([name, all]) => [all.length > 0 && name !== "Variables" ? make("h3", "", name) : "", ...all.map(variable)]));
}

/** @param {Frame["debugger"]} view */
export function drawDebugger(view) {
  const [panel, log] = [byId("debugger"), byId("log")];
  const wasOpen = !panel.hidden;
  panel.hidden = !view;
  byId("main").classList.toggle("debugging", !panel.hidden);
  byId("debug").setAttribute("aria-pressed", String(!panel.hidden));
  if (!view) {
    log.replaceChildren();
    return wasOpen ? focusGame() : undefined;
  }
  if (!wasOpen) byId("continue").focus();
  isStopped = view.isStopped;
  setText(byId("continue"), isStopped ? "Continue" : "Pause");
  if (view.panes) drawPanes(view.panes);
  if (view.log.length === 0) return;
  log.append(...view.log.slice(-MOST_LOG_ROWS).map((row) => `${row}\n`));
  while (log.childNodes.length > MOST_LOG_ROWS) log.firstChild?.remove();
  log.scrollTop = log.scrollHeight;
}

const markLine = () => listed[picked] && send("mark", { line: listed[picked][0] });

function editLine() {
  const [command, row] = [byId("command", HTMLInputElement), listed[picked]];
  if (row) command.value = `edit ${row[0]} ${row[1].slice(numberLength(row)).trim()}`;
  command.focus();
}

function attachListing() {
  const [lines, sources] = [byId("lines"), byId("sources", HTMLSelectElement)];
  sources.addEventListener("change", () => send("list", { name: sources.value }));
  lines.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    pickLine([...lines.children].findIndex((row) => row.contains(target)));
    if (target.matches(".gutter")) markLine();
  });
  lines.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -12, PageDown: 12, Home: -Infinity, End: Infinity }[event.key];
    if (step) pickLine(Math.min(Math.max(picked + step, 0), listed.length - 1));
    else if (event.key === " ") markLine();
    else if (event.key === "Enter") editLine();
    else return;
    event.preventDefault();
  });
  onClick("mark-line", markLine);
  onClick("edit-line", editLine);
  onClick("download-patch", () => download({ file: "patch" }));
}

function attachCommands() {
  const command = byId("command", HTMLInputElement);
  let recalled = 0;
  byId("commanding").addEventListener("submit", (event) => {
    event.preventDefault();
    if (command.value.trim()) obey(commands[commands.push(command.value) - 1]);
    [command.value, recalled] = ["", 0];
  });
  command.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.min(Math.max(recalled + step, 0), commands.length);
    command.value = commands[commands.length - recalled] ?? "";
  });
}

export function attachDebugger() {
  onClick("debug", () => send("debug", {}));
  document.addEventListener("keydown", (event) => {
    if (!event.ctrlKey || event.key !== "g" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    send("debug", {});
  });
  onClick("continue", () => (isStopped ? obey("continue").then(focusGame) : send("pause", {})));
  for (const move of byId("moves").querySelectorAll("button")) {
    const { command } = move.dataset;
    if (command) move.addEventListener("click", () => obey(command));
  }
  byId("turning").addEventListener("submit", (event) => {
    event.preventDefault();
    send("turn", { turn: byId("turn", HTMLInputElement).valueAsNumber });
  });
  onClick("link", offerLink);
  attachListing();
  attachCommands();
}
