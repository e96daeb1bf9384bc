// The files that the engine reads: those that were published, and over them the visitor's own.
import { fromBase64 } from "./packing.js";

/** @type {Map<string, PublishedFile | DroppedFile>} */
let shelf = new Map();
/** @type {Setup} */
let shelfSetup;

/** @param {Setup} setup */
export const stockShelf = (setup) => void (shelfSetup = setup);

/** @param {Host} host @param {DroppedFile[]} dropped */
export function mount(host, dropped) {
  shelf = new Map([...shelfSetup.published.files, ...dropped].map((file) => [file.path, file]));
  const listed = (/** @type {PublishedFile | DroppedFile} */ file) =>
    "blob" in file ? { path: file.path, size: file.blob.size } : { ...file, packed: undefined };
  host.mount(JSON.stringify([...shelf.values()].map(listed)));
}

/** A site's file is a script, because that is all that a page can load from `file://` as well as from a server. */
function fetchPacked(/** @type {string} */ script) {
  let fetched = "";
  Object.assign(self, { trapdoorShelf: (/** @type {string} */ _, /** @type {string} */ packed) => (fetched = packed) });
  importScripts(new URL(script, shelfSetup.page).href);
  return fetched;
}

/** web/src/files.rs calls these. */
export const trapdoorFiles = {
  packed(/** @type {string} */ path) {
    const file = /** @type {PublishedFile} */ (shelf.get(path));
    return fromBase64((file.packed ||= fetchPacked(file.script ?? "")));
  },
  slice(/** @type {string} */ path, /** @type {number} */ from, /** @type {number} */ length) {
    const { blob } = /** @type {DroppedFile} */ (shelf.get(path));
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(from, from + length)));
  },
};
