// Grades a contest with $JUDGE, and opens what it wrote in headless Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "domare-report-"));
export const environment = { ...process.env, XDG_CACHE_HOME: path.join(folder, "cache") };
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Writes `files` in a temporary folder of this name, and gives its path. */
export function write(name, files) {
  const cwd = path.join(folder, name);
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
    fs.writeFileSync(path.join(cwd, file), content);
  }
  return cwd;
}

/** Grades `files`, which are problems/* and handins/*, or a contest.toml and its log.csv. Gives the folder of results. */
export function grade(name, files, { flags = [], status = 0 } = {}) {
  const cwd = write(name, files);
  const problems = fs.readdirSync(path.join(cwd, "problems")).sort().map((problem) => `problems/${problem}`);
  const timed = ["--contest", "contest.toml", "--submissions", "log.csv"];
  const contest = "contest.toml" in files ? timed : [...problems, "--submissions", "handins"];
  const args = ["grade", ...contest, "--out", "out", ...flags];
  const run = spawnSync(process.env.JUDGE, args, { cwd, env: environment, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(run.status, status, run.stderr);
  return path.join(cwd, "out");
}

/** Gives `use` the page, and fails on any error, dialog, breach of the policy or request for another file. */
export async function visit(file, { hash = "", expected = [], ...options }, use) {
  const context = await browser.newContext({ offline: true, locale: "en", ...options });
  context.setDefaultTimeout(120_000);
  const [page, url, faults] = [await context.newPage(), pathToFileURL(file).href, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().split("#")[0] === url || faults.push(request.url()));
  try {
    await page.goto(url + hash);
    await use(page);
    assert.deepEqual(faults.filter((fault) => !expected.some((pattern) => pattern.test(fault))), []);
  } finally {
    await context.close();
  }
}

/** Changes the address after `#`, as following a link does. */
export function go(page, address) {
  return page.evaluate((hash) => (location.hash = hash), address);
}

/** Waits until the current view has this heading. */
export function arrive(page, heading) {
  return page.getByRole("heading", { level: 1, name: heading, exact: true }).waitFor();
}

/** Waits for the view with this heading, which must fit the screen and pass axe's checks. */
export async function audit(page, heading) {
  await arrive(page, heading);
  await auditShown(page, heading);
}

/** The same for whatever is shown. `label` names it in a failure. */
export async function auditShown(page, label) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), label);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${label}: ${id} in ${nodes[0].html}`), []);
}

/** The texts under a caption of the first failure, in a page or a part of one. */
export function evidence(within, caption) {
  return within.locator(`section:visible > .evidence figure:has(figcaption:text-is("${caption}")) pre`);
}

export function shownNames(page) {
  const names = (cells) => cells.filter((cell) => cell.checkVisibility()).map((cell) => cell.textContent);
  return page.locator("#scoreboard tbody th").evaluateAll(names);
}
