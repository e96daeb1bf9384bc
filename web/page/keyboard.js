// Keys, from a real keyboard, a phone's, or the pad.
import { byId, isTouched, onClick } from "./dom.js";
import { send } from "./engine.js";
import { followCursor } from "./screen.js";

const NAMED_KEYS = /^(Enter|Backspace|Delete|Escape|Arrow\w+|Home|End|Page\w+)$/;
/** The letters that reach the game with Ctrl. The browser keeps the others. */
const CONTROL_LETTERS = "abcdehkosuxyz";

/** @type {Pick<Frame, "wants" | "hasTyped">} */
let prompt = { wants: "", hasTyped: false };
/** What the text box held when it was last read. */
let boxed = "";

/** @param {Frame} frame */
export const notePrompt = (frame) => void (prompt = frame);

/** @param {string} key */
export const press = (key) => void send("key", { key });

/** @param {string} letter */
const control = (letter) => String.fromCharCode(letter.toUpperCase().charCodeAt(0) - 64);

/** A phone's keyboard is brought up only by a tap on the screen. */
export function focusGame() {
  if (!isTouched()) byId("keys").focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event @returns {string | undefined} */
function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const letter = key.toLowerCase();
  if ((ctrlKey || altKey) && /^Arrow(Left|Right)$/.test(key)) return key.replace("Arrow", "Word");
  if (metaKey) return letter === "z" ? control(shiftKey ? "y" : "z") : undefined;
  if (NAMED_KEYS.test(key)) return key;
  // On an empty line Tab leaves the game, which would else be a trap.
  if (key === "Tab") return prompt.hasTyped && !shiftKey ? "\t" : undefined;
  const isCopy = letter === "c" && !getSelection()?.isCollapsed;
  if (!ctrlKey || altKey || isCopy || letter.length > 1 || !CONTROL_LETTERS.includes(letter)) return undefined;
  return control(letter === "z" && shiftKey ? "y" : letter);
}

/** A phone's keyboard reports no keys, only what it has made of the text, so the difference is typed. */
function readBox() {
  const [before, now] = [[...boxed], [...byId("keys", HTMLInputElement).value]];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  before.slice(same).forEach(() => press("Backspace"));
  now.slice(same).forEach(press);
  boxed = now.join("");
}

/** @param {KeyboardEvent} event */
function onGameKey(event) {
  const keys = byId("keys", HTMLInputElement);
  const isFree = event.target === document.body && !document.querySelector("dialog[open]");
  if ((event.target !== keys && !isFree) || (event.isComposing && event.key !== "Enter")) return;
  const key = keyOf(event);
  if (key === "\t" && isFree) return;
  if (key !== undefined) {
    event.preventDefault();
    keys.value = boxed = "";
    press(key);
  }
  if (key !== undefined || (event.key.length === 1 && !event.ctrlKey && !event.metaKey)) keys.focus();
}

/** @param {DOMStringMap} data */
function onPad({ way, answer, key }) {
  if (key) return press(key);
  for (const letter of way ?? answer ?? "") press(letter);
  if (prompt.wants !== "key" || way) press("Enter");
}

/** The pad is one stop for Tab, and the arrows move within it. */
function attachPad() {
  const buttons = [...byId("pad").querySelectorAll("button")];
  buttons.forEach((pad, place) => {
    pad.tabIndex = place === 0 ? 0 : -1;
    pad.addEventListener("mousedown", (event) => event.preventDefault());
    pad.addEventListener("click", () => onPad(pad.dataset));
    pad.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) buttons.at((place + step) % buttons.length)?.focus();
    });
  });
}

export function attachKeyboard() {
  const keys = byId("keys");
  keys.addEventListener("input", readBox);
  document.addEventListener("keydown", onGameKey);
  onClick("glass", () => getSelection()?.isCollapsed !== false && keys.focus({ preventScroll: true }));
  visualViewport?.addEventListener("resize", followCursor);
  for (const [id, letter] of Object.entries({ menu: "o", undo: "z", redo: "y" })) {
    onClick(id, () => {
      press(control(letter));
      focusGame();
    });
  }
  attachPad();
}
