// What the tests share: the binary, a folder to publish into, a server for it, and a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const folder = mkdtempSync(join(tmpdir(), "trapdoor-web-"));
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const ADDER = '10 INPUT "NUMBER? ";A\n20 S = S + A\n30 PRINT "SUM ";S\n40 GOTO 10\n';
/** A site has to work under any path. */
const SERVED_UNDER = "/some/where/";
const TYPES = new Map([[".html", "text/html"], [".js", "text/javascript"], [".css", "text/css"], [".svg", "image/svg+xml"]]);

/** @param {string[]} words @param {{ input?: string, cwd?: string }} [how] */
export function trapdoor(words, how) {
  const env = { ...process.env, TRAPDOOR_HOME: join(folder, "home") };
  return execFileSync(process.env.TRAPDOOR ?? "trapdoor", words, { cwd: folder, env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26, ...how });
}

/** @param {string} name @param {string | Uint8Array} content */
export function put(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Publishes a listing, and gives its page's name. @param {string} name @param {string} text */
export function publishListing(name, text) {
  trapdoor(["publish", put(name, text), "-o", `${name}.html`]);
  return `${name}.html`;
}

const server = createServer((request, response) => {
  const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
  const file = join(folder, path.slice(SERVED_UNDER.length));
  const isThere = path.startsWith(SERVED_UNDER) && existsSync(file);
  response.writeHead(isThere ? 200 : 404, { "content-type": TYPES.get(extname(file)) ?? "application/octet-stream" });
  response.end(isThere ? readFileSync(file) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

export const served = (/** @type {string} */ name) => `http://127.0.0.1:${port}${SERVED_UNDER}${name}`;
export const asFile = (/** @type {string} */ name) => `${pathToFileURL(folder)}/${name}`;
export const ORIGINS = Object.entries({ "file://": asFile, "a server": served });

const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

/**
 * A browser with nothing stored. The test fails if any of its pages has an error, or breaks its own policy.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visitor(test, options) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const errors = [];
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}

/** @param {import("node:test").TestContext} test @param {string} address @param {import("playwright-core").BrowserContextOptions} [options] */
export async function visit(test, address, options) {
  const page = await (await visitor(test, options)).newPage();
  await page.goto(address);
  return page;
}

/** Waits for a text in an element. @param {Page} page @param {string | RegExp} text */
export async function sees(page, text, selector = "#screen") {
  await page.locator(selector).filter({ hasText: text }).first().waitFor().catch(async () => {
    assert.fail(`no ${text} in ${selector}; the page has:\n${await page.locator("body").innerText()}`);
  });
}

/** Types a line at the game, and waits for its answer. @param {Page} page @param {string} line @param {string} answer */
export async function enter(page, line, answer) {
  await page.keyboard.type(`${line}\n`);
  await sees(page, answer);
}

/** @param {Page} page @param {string} label */
export const press = (page, label) => page.getByRole("button", { name: label, exact: true }).first().click();

/** Keeps what a button downloads, and gives its path. @param {Page} page @param {import("playwright-core").Locator} button */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const path = join(folder, "downloads", download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Fails on any serious or critical fault that axe finds. @param {Page} page */
export async function isAccessible(page) {
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
}

/** What the page prints for a key file. @param {Page} page @param {string[]} files */
export async function replayed(page, files) {
  await page.locator("#pick-files").setInputFiles(files);
  await page.locator("#history[open]").waitFor();
  const text = await page.locator("#printed").textContent();
  await page.locator("#history").getByRole("button", { name: "Close" }).click();
  return text;
}
