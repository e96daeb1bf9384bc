// The speaker. A browser lets it sound only after a key or a tap.
import { byId, onClick } from "./dom.js";

/** web/src/speaker.rs has the same. */
const SAMPLE_RATE = 44_100;
/** The seconds by which a sound starts late, so that its next part comes in time. */
const LEAD = 0.08;

/** @type {AudioContext | undefined} */
let audio;
/** @type {Set<AudioBufferSourceNode>} */
const sounding = new Set();
let soundEnds = 0;

const isSoundOn = () => byId("sound").getAttribute("aria-pressed") === "true";

export function hush() {
  sounding.forEach((source) => source.stop());
  soundEnds = 0;
}

/** @param {Float32Array<ArrayBuffer>} samples */
export function sound(samples) {
  if (samples.length === 0 || !isSoundOn() || !audio) return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.addEventListener("ended", () => sounding.delete(source));
  sounding.add(source);
  const begins = soundEnds > audio.currentTime ? soundEnds : audio.currentTime + LEAD;
  source.start(begins);
  soundEnds = begins + buffer.duration;
}

export function attachSound() {
  const allow = () => {
    if (typeof AudioContext === "undefined") return;
    audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    if (audio.state !== "running") audio.resume();
  };
  for (const gesture of ["keydown", "click"]) document.addEventListener(gesture, allow);
  onClick("sound", () => {
    byId("sound").setAttribute("aria-pressed", String(!isSoundOn()));
    hush();
  });
}
