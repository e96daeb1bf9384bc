// The page as a player.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ADDER, ORIGINS, PHONE, asFile, enter, folder, isAccessible, press, publishListing, put, replayed, sees, trapdoor, visit, visitor } from "./support.js";

trapdoor(["publish", "-o", "hush.html"]);
const adder = publishListing("add.bas", ADDER);
const inRepository = (/** @type {string} */ path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** @param {import("./support.js").Page} page */
async function beginHush(page) {
  await sees(page, "Press RETURN to begin");
  await page.locator("#glass").click();
  await enter(page, "", "(Press RETURN)");
  await enter(page, "", "VILLAGE GREEN");
}

for (const [origin, address] of ORIGINS) {
  test(`the bundled game plays from ${origin}, and asks for nothing else`, async (t) => {
    const context = await visitor(t);
    /** @type {string[]} */
    const requests = [];
    context.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
    const page = await context.newPage();
    await page.goto(address("hush.html"));
    await beginHush(page);
    await enter(page, "examine well", "You drop a pebble in");
    assert.deepEqual(requests, [address("hush.html")]);
  });
}

test("a page is under 2 MB, and names no folder of this computer", () => {
  assert.ok(statSync(join(folder, "hush.html")).size < 1_930_000, "there must be room for a disk");
  assert.ok(!readFileSync(join(folder, adder), "utf8").includes(folder));
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const [size, options] of Object.entries({ desktop: {}, phone: PHONE })) {
    test(`axe finds no serious fault in any screen, ${colorScheme}, on a ${size}`, async (t) => {
      const page = await visit(t, asFile("hush.html"), { colorScheme, ...options });
      await beginHush(page);
      await isAccessible(page);
      for (const [button, text, dialog] of [["Menu", "Undo a turn", "#question"], ["History", "THE HUSH", "#history"], ["Files", "autosave", "#files"]]) {
        await press(page, button);
        await sees(page, text, dialog);
        await isAccessible(page);
        await page.keyboard.press("Escape");
        await page.locator(dialog).waitFor({ state: "hidden" });
      }
      await press(page, "Debug");
      await sees(page, "GOSUB", "#lines");
      await isAccessible(page);
    });
  }
}

test("undo, slots and the line before work by keyboard alone", async (t) => {
  const page = await visit(t, asFile(adder));
  await sees(page, "NUMBER?");
  await enter(page, "2", "SUM 2");
  for (const [keys, question] of [["Control+o", "Menu"], ["save in\n", "Type a name"]]) {
    await (keys.endsWith("\n") ? page.keyboard.type(keys) : page.keyboard.press(keys));
    await sees(page, question, "#asked");
  }
  await page.keyboard.type("two\n");
  await sees(page, "Saved as two", "#status");
  await page.keyboard.press("ArrowUp");
  await enter(page, "", "SUM 4");
  await page.keyboard.press("Control+z");
  await enter(page, "5", "SUM 7");
  await page.keyboard.press("Control+o");
  await sees(page, "Menu", "#asked");
  await page.keyboard.type("load\n");
  await sees(page, "two", "#choices");
  await page.keyboard.type("two\n");
  await sees(page, "Loaded two", "#status");
  await enter(page, "10", "SUM 12");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement?.parentElement?.id), "pad");
});

test("on a phone the columns fit, a tap is a move, and the keyboard leaves the prompt in view", async (t) => {
  const page = await visit(t, asFile("hush.html"), PHONE);
  await beginHush(page);
  await page.getByRole("button", { name: "S: south", exact: true }).tap();
  await sees(page, "SEA WALL");
  await page.setViewportSize({ width: 360, height: 300 });
  await page.keyboard.insertText("loo");
  await page.keyboard.insertText("k");
  await sees(page, /\? look/i);
  const [cursor, pad] = await Promise.all([".cursor", "#footing"].map((it) => page.locator(it).boundingBox()));
  assert.ok(cursor && pad && cursor.y >= 0 && cursor.y + cursor.height <= pad.y, JSON.stringify([cursor, pad]));

  await page.goto(asFile(publishListing("wide.bas", '10 PRINT CHR$(4);"PR#3": FOR I = 1 TO 78: PRINT "M";: NEXT : PRINT "!": GET A$: PRINT "GOT ";A$')));
  await sees(page, "MMM!");
  assert.ok(await page.evaluate(() => [document.documentElement, ...document.querySelectorAll("#screen div")].every((it) => it.scrollWidth <= it.clientWidth)));
  await press(page, "Yes");
  await sees(page, "GOT Y");
});

test("inverse and flash are styled text, graphics are drawn, and the speaker sounds", async (t) => {
  const program = '10 GR : COLOR= 15: HLIN 0,39 AT 0: INVERSE : PRINT "<B>";: FLASH : PRINT "FLASH": NORMAL\n20 GET A$: FOR I = 1 TO 99:X = PEEK (49200): NEXT';
  const page = await visit(t, asFile(publishListing("show.bas", program)));
  await sees(page, "<B>", ".inverse");
  await sees(page, "FLASH", ".flashing");
  const dot = (/** @type {number} */ y) => page.evaluate(`[...graphics.getContext("2d").getImageData(9, ${y}, 1, 1).data]`);
  assert.deepEqual([await dot(1), await dot(9)], [[255, 255, 255, 255], [0, 0, 0, 255]]);
  await page.evaluate("AudioBufferSourceNode.prototype.start = () => document.body.classList.add('sounded'); 0");
  await page.keyboard.press("x");
  await page.locator("body.sounded").waitFor();
});

test("an endless program leaves the page alive, and Ctrl-C breaks it", async (t) => {
  const page = await visit(t, asFile(publishListing("endless.bas", "10 I = I + 1: PRINT I: GOTO 10")));
  await sees(page, /\d{4}/);
  await page.keyboard.press("Control+c");
  await sees(page, "BREAK IN 10");
});

test("a game of FORTRAN prints what `replay` does", async (t) => {
  const [game, keys] = [inRepository("programs/warren"), put("warren.keys", "no\nlook\nnorth\ninventory\nquit\nyes\n")];
  trapdoor(["publish", game, "-o", "warren.html"]);
  const page = await visit(t, asFile("warren.html"));
  await page.locator(".cursor").waitFor();
  assert.equal(await replayed(page, [keys]), trapdoor(["replay", game, "--keys", keys]));
});

test("a browser that lacks WebAssembly is told so", async (t) => {
  const context = await visitor(t);
  await context.addInitScript("delete window.WebAssembly");
  const page = await context.newPage();
  await page.goto(asFile(adder));
  await sees(page, "This browser lacks WebAssembly", "#curtain");
});
