// Nothing is lost: reloads, tabs, storage that fails, and files that come and go.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ADDER, ORIGINS, asFile, downloaded, enter, folder, press, publishListing, put, sees, served, trapdoor, visit, visitor } from "./support.js";

trapdoor(["publish", "-o", "hush.html"]);
const adder = publishListing("add.bas", ADDER);

/** @param {import("playwright-core").BrowserContext} context @param {string} address @param {string} text */
async function openTab(context, address, text) {
  const page = await context.newPage();
  await page.goto(address);
  await sees(page, text);
  return page;
}

for (const [origin, address] of ORIGINS) {
  test(`a reload and a closed tab go on at the last prompt, from ${origin}`, async (t) => {
    const context = await visitor(t);
    const page = await openTab(context, address(adder), "NUMBER?");
    await enter(page, "2", "SUM 2");
    await page.reload();
    await sees(page, "SUM 2");
    await enter(page, "3", "SUM 5");
    await page.close();
    await enter(await openTab(context, address(adder), "SUM 5"), "4", "SUM 9");
  });
}

test("the newer of two tabs has the game, and the older one cannot write over it", async (t) => {
  const context = await visitor(t);
  const older = await openTab(context, served(adder), "NUMBER?");
  await enter(older, "1", "SUM 1");
  const newer = await openTab(context, served(adder), "SUM 1");
  await enter(newer, "10", "SUM 11");
  await older.keyboard.type("100\n");
  await sees(older, "gone on in another tab", "#curtain");
  await press(older, "Go on here");
  await sees(older, "SUM 11");
  await enter(older, "2", "SUM 13");
});

test("two games are played side by side", async (t) => {
  const context = await visitor(t);
  const other = publishListing("times.bas", ADDER.replace("S + A", "S * 2 + A"));
  const tabs = [await openTab(context, served(adder), "NUMBER?"), await openTab(context, served(other), "NUMBER?")];
  for (const sums of [[5, 5], [10, 15], [15, 35]]) await Promise.all(tabs.map((tab, at) => enter(tab, "5", `SUM ${sums[at]}`)));
  await Promise.all(tabs.map((tab) => tab.reload()));
  await Promise.all([sees(tabs[0], "SUM 15"), sees(tabs[1], "SUM 35")]);
});

test("full storage is reported, play goes on, and saving starts again when there is room", async (t) => {
  const context = await visitor(t);
  const page = await context.newPage();
  const [tools, origin] = [await context.newCDPSession(page), new URL(served("")).origin];
  await tools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 2000 });
  await page.goto(served(adder));
  await sees(page, "NOT SAVED", "#alerts");
  await enter(page, "2", "SUM 2");
  await tools.send("Storage.overrideQuotaForOrigin", { origin });
  await enter(page, "3", "SUM 5");
  await page.locator("#alerts p").waitFor({ state: "detached" });
  await page.reload();
  await sees(page, "SUM 5");
});

test("forbidden storage is reported, and play goes on", async (t) => {
  put("framed.html", `<link rel="icon" href="data:,"><iframe src="${adder}" sandbox="allow-scripts" width="900" height="700"></iframe>`);
  const page = await visit(t, served("framed.html"));
  const frame = page.frameLocator("iframe");
  await frame.getByText("does not let the page keep anything").waitFor();
  await frame.locator("#keys").pressSequentially("7\n");
  await frame.locator("#screen").getByText("SUM 7").waitFor();
});

test("a save and a recording go to the command line, and a save comes back", async (t) => {
  const page = await visit(t, asFile(adder));
  await sees(page, "NUMBER?");
  await enter(page, "41", "SUM 41");
  await press(page, "Files");
  const recording = await downloaded(page, page.getByRole("button", { name: "Download a recording" }));
  put("downloads/add.bas", ADDER);
  assert.match(trapdoor(["replay", recording]), /SUM 41/);
  trapdoor(["saves", "import", await downloaded(page, page.locator("#items").getByRole("button", { name: "Download" }))]);
  const [id] = trapdoor(["saves"]).split("\n")[1].split(" ");
  trapdoor(["saves", "export", id, "back.save"]);

  const other = await visit(t, asFile(adder));
  await sees(other, "NUMBER?");
  await other.locator("#pick-files").setInputFiles(join(folder, "back.save"));
  await sees(other, "add.bas", "#alerts");
  await press(other, "Menu");
  await other.getByRole("option", { name: "Load a slot" }).click();
  await sees(other, "Load which?", "#asked");
  await other.keyboard.press("Enter");
  await sees(other, "SUM 41");
});

test("a disk that a game wrote to downloads, and plays when it is picked", async (t) => {
  const page = await visit(t, asFile(publishListing("saver.bas", '10 PRINT "FROM THE DISK": GET A$\n20 PRINT : PRINT CHR$(4);"SAVE HELLO": INPUT "WRITTEN";A$')));
  await sees(page, "FROM THE DISK");
  await page.keyboard.press("x");
  await sees(page, "WRITTEN");
  await press(page, "Files");
  const image = await downloaded(page, page.getByRole("button", { name: "Disk image" }).first());
  assert.match(trapdoor(["replay", image]), /FROM THE DISK/);
  const other = await visit(t, asFile("hush.html"));
  await sees(other, "THE HUSH");
  await other.locator("#pick-files").setInputFiles(image);
  await sees(other, "FROM THE DISK");
});

test("what is dropped is played, and is still there in a new tab", async (t) => {
  const context = await visitor(t);
  const page = await openTab(context, asFile("hush.html"), "THE HUSH");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "<i>add.bas"));
    return transfer;
  }, ADDER);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await sees(page, "<i>add.bas", "#place");
  await enter(page, "6", "SUM 6");
  await page.close();
  const again = await openTab(context, asFile("hush.html"), "SUM 6");
  await press(again, "Files");
  await press(again, "Play The Hush");
  await sees(again, "THE HUSH");
});

test("a folder is picked, and a listing is pasted", async (t) => {
  const page = await visit(t, asFile("hush.html"));
  await sees(page, "THE HUSH");
  put("game/word.dat", "XYZZY\n");
  const main = put("game/main.f", "      CHARACTER*5 W\n      OPEN(1,FILE='word.dat')\n      READ(1,'(A)') W\n      PRINT *,W\n      END\n");
  await page.locator("#pick-folder").setInputFiles(dirname(main));
  await sees(page, "XYZZY");
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, ADDER);
  await press(page, "Run it");
  await sees(page, "NUMBER?");
});

test("a wrong or huge file gets the command line's message, and the game goes on", async (t) => {
  const page = await visit(t, asFile(adder));
  await sees(page, "NUMBER?");
  put("letter.txt", "Dear reader");
  put("cut.zip", "PK\x03\x04 and no more");
  truncateSync(put("huge.dsk", ""), 300 << 20);
  for (const name of ["letter.txt", "cut.zip", "huge.dsk"]) {
    await page.locator("#pick-files").setInputFiles(join(folder, name));
    await sees(page, name, "#alerts");
    const message = await page.locator("#alerts p").innerText();
    assert.throws(() => trapdoor([name], { input: "" }), { stderr: `trapdoor: ${message}\n` });
  }
  await enter(page, "8", "SUM 8");
});
