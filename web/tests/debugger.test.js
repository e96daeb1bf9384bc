// The debugger in the page, and links to a recording's turn.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADDER, asFile, enter, folder, press, publishListing, sees, served, trapdoor, visit } from "./support.js";

const adder = publishListing("add.bas", ADDER);

test("a breakpoint stops the game, who goes back, and an edited line runs", async (t) => {
  const page = await visit(t, asFile(adder));
  await sees(page, "NUMBER?");
  await enter(page, "2", "SUM 2");
  await page.keyboard.press("Control+g");
  await page.locator(".gutter", { hasText: "30" }).click();
  await page.locator("#lines .marked").waitFor();
  await page.locator("#glass").click();
  await page.keyboard.type("3\n");
  await sees(page, "PRINT", "#lines .present");
  await press(page, "S 5");
  await sees(page, /S ?= ?S \+ A/, "#lines mark");
  await sees(page, "S 2", "#variables");
  await press(page, "Step");
  await sees(page, "S 5", "#variables");
  await press(page, "Step back");
  await sees(page, "S 2", "#variables");

  await page.locator("#lines").press("ArrowDown");
  await page.keyboard.press("Space");
  await page.locator("#lines .marked").waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  assert.match(await page.locator("#command").inputValue(), /^edit 30 PRINT "SUM ";S/);
  await page.keyboard.type(" * 100\n");
  await press(page, "Continue");
  await sees(page, "SUM 500");
});

test("a link holds the game so far, and opens it at that turn in another browser", async (t) => {
  const page = await visit(t, served(adder), { permissions: ["clipboard-read", "clipboard-write"] });
  await sees(page, "NUMBER?");
  for (const sum of [1, 2, 3]) await enter(page, "1", `SUM ${sum}`);
  await press(page, "Debug");
  await sees(page, "of 3", "#turns");
  await page.locator("#turn").fill("2");
  await press(page, "Go");
  await page.locator("#screen", { hasText: "SUM 3" }).waitFor({ state: "detached" });
  await press(page, "Link");
  await sees(page, "copied", "#alerts");

  const other = await visit(t, await page.evaluate(() => navigator.clipboard.readText()));
  await sees(other, "S 2", "#variables");
  assert.equal(await other.locator("#turn").inputValue(), "2");
  await press(other, "Continue");
  await sees(other, "SUM 3");
});

test("a recording from the command line is published with its program, and its turn is in the address", async (t) => {
  trapdoor([join(folder, "add.bas"), "--record", "game.json"], { input: "5\n6\n7\n" });
  trapdoor(["publish", "game.json", "-o", "lesson.html"]);
  const page = await visit(t, `${asFile("lesson.html")}#turn=2`);
  await sees(page, "S 11", "#variables");
  await page.goto(`${asFile("lesson.html")}#turn=9`);
  await sees(page, "there is no turn 9", "#alerts");
  assert.ok(!readFileSync(join(folder, "lesson.html"), "utf8").includes(folder));
});
