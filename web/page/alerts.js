// What has gone wrong, or has been done, in a strip under the header or in the open list of files.
import { button, byId, make } from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const strips = new Map();

/** Replaces the last alert of this kind. An empty text only removes it. @param {string} kind @param {string} text */
export function alertOf(kind, text) {
  strips.get(kind)?.remove();
  if (!text) return;
  const strip = make("div", "", make("p", "", text), button("Dismiss", () => alertOf(kind, "")));
  strips.set(kind, strip);
  byId("alerts").append(strip);
}

/** @param {string} text */
export function tell(text) {
  if (byId("files", HTMLDialogElement).open) byId("files-said").textContent = text;
  else alertOf("news", text);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
