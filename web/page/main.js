// The page: it draws each frame that the worker sends, and holds no state of the game's.
import { alertOf, messageOf } from "./alerts.js";
import { attachDebugger, drawDebugger } from "./debugger.js";
import { byId, isStale, onClick, setText } from "./dom.js";
import { ask, published, startEngine } from "./engine.js";
import { attachFiles } from "./files.js";
import { attachKeyboard, focusGame, notePrompt } from "./keyboard.js";
import { attachQuestion, drawQuestion } from "./question.js";
import { drawScreen, followCursor, say } from "./screen.js";
import { drawSide } from "./side.js";
import { attachSound, hush, sound } from "./sound.js";

let isOver = false;
/** What is said at the next rest, since a screen reader cannot follow a running game. */
let unsaid = "";

/** Shows a message in the place of the game. @param {string} text */
function drawCurtain(text) {
  drawQuestion(null);
  drawDebugger(null);
  drawSide(null);
  byId("game").hidden = byId("this-game").hidden = true;
  byId("afresh").hidden = !text.includes("--new");
  byId("open-other").hidden = isOver;
  setText(byId("curtain-text"), text);
  if (!byId("curtain").hidden && !byId("curtain-tools").hidden) return;
  byId("curtain").hidden = byId("curtain-tools").hidden = false;
  byId("again").focus();
}

/** @param {Frame} frame @param {WorkerReport} report */
function drawFrame(frame, { picture, sound: samples }) {
  if (!frame.display) return frame.farewell ? drawCurtain(frame.farewell) : undefined;
  const isFirst = byId("game").hidden;
  byId("game").hidden = byId("this-game").hidden = false;
  byId("curtain").hidden = true;
  if (isFirst) focusGame();
  setText(byId("place"), frame.place);
  document.title = frame.place.startsWith(published.title) ? frame.place : `${frame.place} · ${published.title}`;
  setText(byId("status"), frame.status);
  byId("busy").hidden = !frame.isBusy;
  byId("download-printout").hidden = !frame.hasPrintout;
  for (const id of ["menu", "undo", "redo", "show-history"]) byId(id, HTMLButtonElement).disabled = Boolean(frame.debugger);
  drawScreen(frame.display, picture);
  drawSide(frame.side);
  drawDebugger(frame.debugger);
  drawQuestion(frame.question);
  notePrompt(frame);
  if (isStale(byId("screen"), frame.display)) followCursor();
  if (frame.hushes) hush();
  if (samples) sound(samples);
  unsaid = (unsaid + frame.said).slice(-4000);
  if (frame.wants || frame.pause === null) {
    say(unsaid);
    unsaid = "";
  }
}

/** @param {WorkerReport} report */
function show(report) {
  if (isOver) return;
  if (report.fatal) {
    isOver = true;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    for (const tool of byId("tools").querySelectorAll("button")) tool.disabled = true;
    return drawCurtain(report.fatal);
  }
  if (report.unsaved !== undefined && isStale(byId("alerts"), report.unsaved)) alertOf("storage", report.unsaved);
  if (report.frame) drawFrame(report.frame, report);
}

/** Opens what the address names. @param {boolean} isNew */
function start(isNew) {
  ask("start", { link: location.hash.slice(1), isNew }).catch((error) =>
    byId("game").hidden ? drawCurtain(messageOf(error)) : alertOf("news", messageOf(error)),
  );
}

if (!document.body.classList.contains("unfit")) {
  startEngine(show);
  start(false);
  addEventListener("hashchange", () => start(false));
  onClick("again", () => (isOver ? location.reload() : start(false)));
  onClick("afresh", () => start(true));
  byId("catalogue").hidden = published.library === null;
  for (const attach of [attachKeyboard, attachQuestion, attachFiles, attachDebugger, attachSound]) attach();
}
