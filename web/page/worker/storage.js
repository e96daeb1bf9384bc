// The data folder. The engine works on a copy, which is read before each request and written before each frame.
//
// No tab waits for another. A write is refused if another tab has changed any of its names, or has claimed the autosave
// that this one holds, since this one last read. So the newest tab on a game has it, and an older one stops.
import { result, transact } from "./database.js";

/** @type {Map<string, Kept>} */
const copy = new Map();
/** The names that have been changed here and not yet written. @type {Set<string>} */
const unwritten = new Set();
/** Each name that the engine has claimed, and whether other tabs have been told. @type {Map<string, boolean>} */
const claims = new Map();
let revision = 0;
let lastWritten = 0;
let lastTried = 0;
let failure = "";

export class Overtaken extends Error {}

/** @param {string} name @param {Uint8Array | null} bytes */
function keep(name, bytes, written = (lastWritten = Math.max(lastWritten + 1, Date.now()))) {
  copy.set(name, { name, bytes, written, revision });
  unwritten.add(name);
}

/** @param {number} time */
function localTime(time) {
  const shifted = time - new Date(time).getTimezoneOffset() * 60_000;
  return new Date(shifted).toISOString().slice(0, 16).replace("T", " ");
}

/** web/src/store.rs calls these. */
export const trapdoorStore = {
  read: (/** @type {string} */ name) => copy.get(name)?.bytes ?? undefined,
  list(/** @type {string} */ folder) {
    const under = [...copy.values()].filter(({ name, bytes }) => bytes && name.startsWith(`${folder}/`));
    return JSON.stringify(under.map(({ name, written }) => [name, written, localTime(written)]));
  },
  put: (/** @type {string} */ name, /** @type {Uint8Array} */ bytes) => keep(name, bytes.slice()),
  rename(/** @type {string} */ from, /** @type {string} */ to) {
    const moved = copy.get(from);
    if (!moved?.bytes) return;
    keep(to, moved.bytes, moved.written);
    keep(from, null);
  },
  remove: (/** @type {string} */ name) => copy.get(name)?.bytes && keep(name, null),
  claim: (/** @type {string} */ name) => !claims.has(name) && Boolean(claims.set(name, false)),
  release: (/** @type {string} */ name) => claims.delete(name),
};

/** Takes in what other tabs have written. @param {IDBObjectStore} table */
async function catchUp(table) {
  /** @type {Kept[]} */
  const news = await result(table.index("revision").getAll(IDBKeyRange.lowerBound(revision, true)));
  if (news.some(({ name }) => claims.get(name))) throw new Overtaken("This game has gone on in another tab.");
  if (news.some(({ name }) => unwritten.has(name))) throw new Overtaken("Another tab saved at the same moment.");
  for (const kept of news) {
    copy.set(kept.name, kept);
    [revision, lastWritten] = [kept.revision, Math.max(lastWritten, kept.written)];
  }
}

/** @param {unknown} error */
function noteFailure(error) {
  if (error instanceof Overtaken) throw error;
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  const cause = isFull ? "This browser's storage is full" : "This browser does not let the page keep anything";
  failure = `NOT SAVED. ${cause}. You can play on, and download your save under Files before you leave.`;
}

export const readSaves = () => transact("saves", "readonly", catchUp).catch(noteFailure);

/** Gives why saves are not being kept, or "". After a failure it tries again with each new change. */
export async function writeSaves() {
  for (const [name, isTold] of claims) if (!isTold) keep(name, null);
  for (const name of claims.keys()) claims.set(name, true);
  if (unwritten.size === 0 || lastTried === lastWritten) return failure;
  lastTried = lastWritten;
  try {
    revision = await transact("saves", "readwrite", async (table) => {
      await catchUp(table);
      for (const name of unwritten) table.put({ ...copy.get(name), revision: revision + 1 });
      return revision + 1;
    });
    unwritten.clear();
    failure = "";
  } catch (error) {
    noteFailure(error);
  }
  return failure;
}
