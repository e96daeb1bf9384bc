// The worker's loop: read the saves, do what the page asks, run for a moment, write the saves, and only then show it.
import { fromBase91, unpackLzma } from "./lzma.js";
import { Opener } from "./opening.js";
import { stockShelf, trapdoorFiles } from "./shelf.js";
import { Overtaken, readSaves, trapdoorStore, writeSaves } from "./storage.js";

const OWN_REQUESTS = ["start", "take", "takeDisk", "download", "opened", "forget", "link"];

/** @type {Call[]} */
const calls = [];
let wake = () => {};
let panic = "";

Object.assign(self, { trapdoorFiles, trapdoorStore, trapdoorPanicked: (/** @type {string} */ cause) => (panic = cause) });

/** @param {WorkerReport} report */
const report = (report) => postMessage(report);

/** A timer waits for 4 ms at the least, so a busy game lets messages in by one of its own. */
const ownMessages = new MessageChannel();
ownMessages.port1.addEventListener("message", () => wake());
ownMessages.port1.start();

/** Waits for a call, or for so many milliseconds. @param {number | null} pause */
async function rest(pause) {
  if (calls.length > 0) return;
  const timer = pause ? setTimeout(() => wake(), pause) : undefined;
  if (pause === 0) ownMessages.port2.postMessage(null);
  await new Promise((resolve) => (wake = () => resolve(null)));
  clearTimeout(timer);
}

/** @param {Opener} opener @param {Call} call */
async function answer(opener, { id, name, fields }) {
  try {
    const own = OWN_REQUESTS.includes(name) && Reflect.get(opener, name);
    return { id, value: own ? await own.call(opener, fields) : opener.ask(/** @type {keyof EngineRequests} */ (name), fields) };
  } catch (error) {
    if (panic || !(error instanceof Error) || error instanceof WebAssembly.RuntimeError || error instanceof RangeError) throw error;
    return { id, error: error.message };
  }
}

/** @param {Setup} setup */
async function run(setup) {
  await Promise.all([readSaves(), wasm_bindgen({ module_or_path: unpackLzma(fromBase91(setup.engine)) })]);
  stockShelf(setup);
  const host = new wasm_bindgen.Host();
  const opener = new Opener(host, setup);
  for (let pause = null; ; ) {
    await rest(pause);
    if (calls.length > 0) await readSaves();
    const answers = [];
    for (const call of calls.splice(0)) answers.push(await answer(opener, call));
    /** @type {Frame} */
    const frame = JSON.parse(host.advance());
    opener.turn = frame.debugger ? (frame.debugger.panes?.turns[0] ?? opener.turn) : undefined;
    report({ answers, frame, picture: host.picture(), sound: host.sound(), unsaved: await writeSaves() });
    pause = frame.pause;
  }
}

/** @param {unknown} error */
function giveUp(error) {
  const fault = `Trapdoor has stopped: ${panic || error}\nYour game is kept as it was at the last prompt.`;
  report({ fatal: error instanceof Overtaken ? error.message : fault });
}

addEventListener("message", (/** @type {MessageEvent<Setup | Call>} */ { data }) => {
  if ("engine" in data) return void run(data).catch(giveUp);
  calls.push(data);
  wake();
});
