// The machine's display: rows of text, under a canvas when there are graphics.
import { byId, isStale, make } from "./dom.js";

const SCAN_LINE_WIDTH = 560;
const MOST_SAYINGS = 40;

/** @param {Display} display @param {Uint8Array<ArrayBuffer> | undefined} picture */
export function drawScreen({ columns, graphicsRows, rows }, picture) {
  const canvas = byId("graphics", HTMLCanvasElement);
  canvas.hidden = graphicsRows === 0;
  if (picture) {
    const image = new ImageData(new Uint8ClampedArray(picture.buffer), SCAN_LINE_WIDTH);
    canvas.height = image.height;
    canvas.style.setProperty("--lines", String(image.height));
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
  byId("game").classList.toggle("wide", columns > 40);
  const screen = byId("screen");
  while (screen.children.length > rows.length) screen.lastChild?.remove();
  rows.forEach((runs, index) => {
    const row = screen.children[index] ?? screen.appendChild(make("div", ""));
    if (!isStale(row, runs)) return;
    const parts = runs.map(([text, style]) => (style ? make("span", style, text) : text));
    row.replaceChildren(...(parts.length > 0 ? parts : [make("br", "")]));
  });
}

/** Moves the text box to the cursor, and keeps it in view while it has the keyboard. */
export function followCursor() {
  const [cursor, keys] = [document.querySelector("#screen .cursor"), byId("keys")];
  if (!(cursor instanceof HTMLElement)) return;
  Object.assign(keys.style, { top: `${cursor.offsetTop}px`, left: `${cursor.offsetLeft}px` });
  if (document.activeElement === keys) keys.scrollIntoView({ block: "nearest" });
}

/** Gives new text to screen readers. @param {string} text */
export function say(text) {
  const log = byId("said");
  if (text.trim()) log.append(make("p", "", text));
  while (log.children.length > MOST_SAYINGS) log.firstChild?.remove();
}
