// The line to the worker, in which the engine runs.
import { messageOf, tell } from "./alerts.js";
import { byId } from "./dom.js";

/** @type {Published} */
export const published = JSON.parse(byId("published").textContent);
export const pageAddress = location.href.replace(/[?#].*/, "");

/** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
const waiting = new Map();
let lastCall = 0;
/** @type {(worker: Worker) => void} */
let noteStarted;
/** @type {Promise<Worker>} */
const started = new Promise((resolve) => (noteStarted = resolve));

/**
 * @template {keyof Requests} K
 * @param {K} name
 * @param {Requests[K][0]} fields
 * @returns {Promise<Requests[K][1]>}
 */
export function ask(name, fields) {
  const id = ++lastCall;
  started.then((worker) => worker.postMessage({ id, name, fields }));
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/**
 * The same, where a failure is only to be told.
 * @template {keyof Requests} K
 * @param {K} name
 * @param {Requests[K][0]} fields
 */
export function send(name, fields) {
  return ask(name, fields).catch((error) => tell(messageOf(error)));
}

/** A worker may fetch nothing from `file://`, so a site that is opened there reads its shelf now. */
function readShelf() {
  const files = new Map(published.files.map((file) => [file.script, ""]));
  const trapdoorShelf = (/** @type {string} */ script, /** @type {string} */ packed) => files.set(script, packed);
  Object.assign(window, { trapdoorShelf });
  const read = (/** @type {string | undefined} */ src) =>
    new Promise((done) => {
      if (src) document.head.append(Object.assign(document.createElement("script"), { src, onload: done, onerror: done }));
      else done(null);
    });
  return Promise.all([...files.keys()].map(read)).then(() => {
    for (const file of published.files) file.packed ||= files.get(file.script);
  });
}

/** @param {(report: WorkerReport) => void} show */
export async function startEngine(show) {
  const code = new Blob([byId("worker").textContent], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(code));
  worker.addEventListener("error", (event) => show({ fatal: `Trapdoor could not run here. ${event.message ?? ""}` }));
  worker.addEventListener("message", (/** @type {MessageEvent<WorkerReport>} */ { data }) => {
    show(data);
    for (const { id, value, error } of data.answers ?? []) {
      if (error === undefined) waiting.get(id)?.resolve(value);
      else waiting.get(id)?.reject(new Error(error));
      waiting.delete(id);
    }
  });
  if (location.protocol === "file:") await readShelf();
  /** @type {Setup} */
  const setup = { engine: byId("engine").textContent, published, page: pageAddress };
  worker.postMessage(setup);
  noteStarted(worker);
}
