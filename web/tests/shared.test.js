// The original disks and games, which are no part of the project.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { asFile, folder, isAccessible, put, replayed, sees, served, trapdoor, visit, visitor } from "./support.js";

const { TRAPDOOR_SHARED: shared = "", ORIGINALS: originals = "" } = process.env;
const needsShared = { skip: !shared && "needs TRAPDOOR_SHARED" };
const needsOriginals = { skip: !(shared && originals) && "needs TRAPDOOR_SHARED and ORIGINALS" };
const disks = join(shared, "eamon/disks");
const inside = (/** @type {string} */ path) => readdirSync(path).map((name) => join(path, name));

/** Compares the page with `replay`, on each key file in a folder of cases. @param {import("node:test").TestContext} t @param {string} cases */
async function compare(t, cases) {
  const words = readFileSync(join(cases, "ARGS"), "utf8").replaceAll("$ORIGINALS", originals).trim().split(" ");
  trapdoor(["publish", ...words, "-o", join(folder, "case.html")], { cwd: cases });
  const page = await visit(t, asFile("case.html"));
  await page.locator("#game").waitFor();
  const keyFiles = inside(cases).filter((path) => path.endsWith(".keys"));
  assert.ok(keyFiles.length > 0);
  for (const keys of keyFiles) {
    /** @type {Set<string>} */
    const images = new Set();
    // Picked files lie side by side, but for the disk that the game starts from, which the page has.
    const flat = readFileSync(keys, "latin1").replace(/(@@disk\d )(.*)/g, (_, swap, path) => {
      if (resolve(cases, path) !== resolve(cases, words[0])) images.add(resolve(cases, path));
      return swap + basename(path);
    });
    const printed = await replayed(page, [put("case.keys", Buffer.from(flat, "latin1")), ...images]);
    assert.equal(printed, trapdoor(["replay", ...words, "--keys", keys], { cwd: cases }), keys);
  }
}

test("every recorded Eamon game prints in the page what it does in `replay`", needsShared, (t) => compare(t, join(shared, "eamon/library")));

test("so does every FORTRAN game and PDP-11 program", needsOriginals, async (t) => {
  for (const cases of ["fortran/games", "pdp11/cases"].flatMap((path) => inside(join(shared, path)))) {
    if (existsSync(join(cases, "ARGS"))) await t.test(basename(cases), (one) => compare(one, cases));
  }
});

test("an adventure is a page of under 2 MB, with its other disks", needsShared, async (t) => {
  trapdoor(["publish", join(disks, "eamon-002-the-minotaurs-lair.do"), "-o", "lair.html"]);
  assert.ok(statSync(join(folder, "lair.html")).size < 2_000_000);
  const page = await visit(t, asFile("lair.html"));
  await sees(page, "Who enters", "#asked");
  await isAccessible(page);
});

test("the library's site fetches only the disks that are played", needsShared, async (t) => {
  trapdoor(["publish", disks, "-o", "site"]);
  const context = await visitor(t);
  const fetched = new Set();
  context.on("request", (request) => request.url().includes("/shelf/") && fetched.add(request.url()));
  const page = await context.newPage();
  await page.goto(served("site/play.html#disk=eamon-002-the-minotaurs-lair.do"));
  await sees(page, "Who enters", "#asked");
  await page.goto(served("site/play.html#hall"));
  await sees(page, "Eamon", "#place");
  assert.ok(fetched.size > 0 && fetched.size <= 3, `${fetched.size} were fetched`);
});
