// Elements. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 */
export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} label @param {() => unknown} act */
export function button(label, act) {
  const made = make("button", "", label);
  made.addEventListener("click", act);
  return made;
}

/** @param {string} id @param {() => unknown} act */
export function onClick(id, act) {
  byId(id).addEventListener("click", act);
}

/** A screen reader speaks a status whenever it is set. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Whether an element has to be drawn again. One that is left alone keeps its selection and its focus.
 * @param {Element} element
 * @param {unknown} data
 */
export function isStale(element, data) {
  const now = JSON.stringify(data);
  if (drawnFrom.get(element) === now) return false;
  drawnFrom.set(element, now);
  return true;
}

/** @param {string} name @param {BlobPart} content */
export function offerFile(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  having(make("a", ""), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export const isTouched = () => matchMedia("(pointer: coarse)").matches;
