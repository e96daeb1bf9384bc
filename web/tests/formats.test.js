// What an earlier release has left in a browser.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { enter, put, sees, served, trapdoor, visit } from "./support.js";

/**
 * The rows of both tables, with bytes in Base64 and each dropped file as its text.
 * @typedef {{ saves: { bytes: string | null }[], opened: { files: { path: string, blob: string }[] }[] }} Rows
 */

/** Runs in the page. @param {Rows} rows */
function makeVersion1({ saves, opened }) {
  const request = indexedDB.open("trapdoor", 1);
  request.addEventListener("upgradeneeded", () => {
    const [savesTable, openedTable] = ["saves", "opened"].map((name) => request.result.createObjectStore(name, { keyPath: "name" }));
    savesTable.createIndex("revision", "revision");
    for (const row of saves) savesTable.put({ ...row, bytes: row.bytes && Uint8Array.from(atob(row.bytes), (it) => it.charCodeAt(0)) });
    for (const row of opened) openedTable.put({ ...row, files: row.files.map(({ path, blob }) => ({ path, blob: new Blob([blob]) })) });
  });
  return new Promise((made) => request.addEventListener("success", () => made(request.result.close())));
}

test("a database of version 1 has its dropped file, and the game goes on", async (t) => {
  trapdoor(["publish", "-o", "hush.html"]);
  put("blank.html", '<link rel="icon" href="data:,">');
  const page = await visit(t, served("blank.html"));
  await page.evaluate(makeVersion1, JSON.parse(readFileSync(new URL("../../tests/fixtures/browser-v1.json", import.meta.url), "utf8")));
  await page.goto(served("hush.html#opened=add.bas"));
  await sees(page, "SUM 41");
  await enter(page, "1", "SUM 42");
});
