// Trapdoor's menus and questions. The engine holds the choice, and the page only shows it.
import { byId, having, isStale, isTouched, make, onClick, setText } from "./dom.js";
import { send } from "./engine.js";
import { focusGame, press } from "./keyboard.js";

/** @type {Question | null} */
let asked = null;

/** @param {Question} question */
function drawChoices({ labels, columns, cells }) {
  const spans = (/** @type {string[]} */ texts) =>
    texts.map((text, column) => make("span", columns[column]?.is_number ? "number" : "", text));
  const rows = labels.map((label, place) => {
    const row = make("div", "", ...(columns.length > 0 ? spans(cells[place] ?? []) : [label]));
    row.addEventListener("click", () => pick(place));
    return having(row, { role: "option", id: `choice-${place}`, "aria-selected": false });
  });
  const heading = having(make("div", "heading", ...spans(columns.map((it) => it.heading))), { "aria-hidden": true });
  const list = byId("choices");
  list.classList.toggle("table", columns.length > 0);
  list.style.setProperty("--count", String(columns.length));
  list.replaceChildren(...(columns.length > 0 ? [heading] : []), ...rows);
  list.hidden = rows.length === 0;
}

/** A choice that has more to tell is shown by the first tap, and taken by the second. @param {number} place */
function pick(place) {
  const isTaken = asked?.detail.length === 0 || asked?.selected === place;
  send("highlight", { place });
  if (isTaken) press("Enter");
}

/** @param {Question | null} question */
export function drawQuestion(question) {
  const [dialog, filter, list] = [byId("question", HTMLDialogElement), byId("filter", HTMLInputElement), byId("choices")];
  const isNew = question?.title !== asked?.title;
  asked = question;
  if (!question) {
    if (!dialog.open) return;
    dialog.close();
    return focusGame();
  }
  const { title, labels, cells, selected, detail, more } = question;
  if (isNew) {
    setText(byId("asked"), title);
    filter.value = question.filter;
    dialog.classList.toggle("large", question.columns.length > 0);
  }
  if (isStale(list, [title, labels, cells])) drawChoices(question);
  if (isStale(byId("detail"), detail)) byId("detail").replaceChildren(...detail.map((text) => make("p", "", text)));
  byId("about-choice").hidden = detail.length === 0 && !more;
  Object.assign(byId("more"), { hidden: !more, textContent: more });
  if (!dialog.open) dialog.showModal();
  if (isNew) (isTouched() && labels.length > 0 ? list : filter).focus();

  list.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
  const choice = document.getElementById(`choice-${selected}`);
  choice?.setAttribute("aria-selected", "true");
  choice?.scrollIntoView({ block: "nearest" });
  for (const box of [filter, list]) box.setAttribute("aria-activedescendant", choice?.id ?? "");
}

export function attachQuestion() {
  const [dialog, filter] = [byId("question", HTMLDialogElement), byId("filter", HTMLInputElement)];
  filter.addEventListener("input", () => send("filter", { text: filter.value }));
  dialog.addEventListener("keydown", (event) => {
    const isInList = event.target === filter || event.target === byId("choices");
    const isAtEnd = event.key === "ArrowRight" && filter.selectionStart === filter.value.length;
    if (event.key === "Escape" || (isInList && (isAtEnd || /^(Enter|Arrow(Up|Down)|Page\w+)$/.test(event.key)))) {
      event.preventDefault();
      press(event.key);
    }
  });
  // On a touch screen the list has the focus, so that the keyboard stays down. Keys that come anyway are for the box.
  byId("choices").addEventListener("keydown", (event) => /^(.|Backspace)$/u.test(event.key) && filter.focus());
  // A phone's Back closes it without a key.
  dialog.addEventListener("close", () => asked && !dialog.open && press("Escape"));
  onClick("dismiss", () => press("Escape"));
  onClick("choose", () => press("Enter"));
  onClick("more", () => press("ArrowRight"));
}
