// A published library, made of two small adventures.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORIGINS, PHONE, enter, folder, isAccessible, put, sees, served, trapdoor, visit, visitor } from "./support.js";

/** @param {string} image @param {string} title */
function makeAdventure(image, title) {
  trapdoor(["disk", "new", image]);
  const files = { [title]: `10 PRINT "THIS IS ${title}": INPUT "WHAT NOW? ";A$: PRINT "YOU ";A$: GOTO 10\n`, "EAMON.NAME": `${title}\n` };
  for (const [name, text] of Object.entries(files)) trapdoor(["disk", "put", image, put("part", text), "--name", name, "--in-place"]);
}

put("library/notes.txt", "No disk.");
makeAdventure("library/pit #1.dsk", "THE <B>PIT");
makeAdventure("library/tower.dsk", "THE TOWER");
trapdoor(["publish", join(folder, "library"), "-o", "library/site", "--title", "Two <i>games"]);

for (const [origin, address] of ORIGINS) {
  test(`from ${origin}, a search leads to an adventure's page, and its Play button to the game`, async (t) => {
    const page = await visit(t, address("library/site/index.html"));
    await sees(page, "Two <i>games", "h1");
    await page.getByRole("searchbox").fill("pit");
    await page.getByRole("link", { name: /^The Tower/i }).waitFor({ state: "hidden" });
    await page.getByRole("link", { name: /^The <b>pit/i }).click();
    await page.getByRole("link", { name: /^Play/ }).first().click();
    await sees(page, "Who enters THE <B>PIT", "#asked");
    await page.keyboard.press("Enter");
    await sees(page, "THIS IS THE <B>PIT");
    await enter(page, "dig", "YOU DIG");
    await page.getByRole("link", { name: "Library" }).click();
    await page.getByRole("searchbox").waitFor();
  });
}

test("axe finds no serious fault in the catalogue, an adventure's page or its first question", async (t) => {
  for (const options of [{}, { ...PHONE, colorScheme: /** @type {const} */ ("dark") }]) {
    const page = await visit(t, served("library/site/index.html"), options);
    await isAccessible(page);
    await page.getByRole("link", { name: /^The Tower/i }).click();
    await page.locator("summary").first().click();
    await isAccessible(page);
    await page.getByRole("link", { name: /^Play/ }).first().click();
    await sees(page, "Who enters", "#asked");
    await isAccessible(page);
  }
});

test("what is typed at a list on a touch screen narrows it", async (t) => {
  const page = await visit(t, served("library/site/play.html#hall"), PHONE);
  await sees(page, "THE TOWER", "#choices");
  await page.keyboard.type("tower\n");
  await sees(page, "Who enters THE TOWER", "#asked");
});

test("only the disk that is played is fetched", async (t) => {
  const context = await visitor(t);
  const fetched = new Set();
  context.on("request", (request) => request.url().includes("/shelf/") && fetched.add(request.url()));
  const page = await context.newPage();
  await page.goto(served("library/site/play.html#hall"));
  await sees(page, "THE TOWER", "#choices");
  assert.equal(fetched.size, 0);
  await page.keyboard.type("tower\n");
  await sees(page, "Who enters THE TOWER", "#asked");
  assert.equal(fetched.size, 1);
});

test("publishing again drops what has gone, keeps a stranger's file, and names no folder", () => {
  const [site, kept] = [join(folder, "library/site"), put("library/site/CNAME", "games.example")];
  rmSync(join(folder, "library/tower.dsk"));
  trapdoor(["publish", join(folder, "library"), "-o", site]);
  assert.ok(existsSync(kept));
  assert.deepEqual(["games", "shelf"].map((name) => readdirSync(join(site, name)).length), [1, 1]);
  const written = JSON.parse(readFileSync(join(site, ".trapdoor-site"), "utf8").replace(/.*/, ""));
  for (const name of written) assert.ok(!readFileSync(join(site, name), "latin1").includes(folder), name);
});
