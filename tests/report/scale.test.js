// A report of 3,000 contestants, 6 problems and 30 cases stays small, and lays out only its first rows.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { arrive, grade, shownNames, visit } from "./support.js";

const range = (length) => Array.from({ length }, (_, index) => index + 1);

/** Many hand in the same program, so that few cases are run. Each contestant is stored apart even so. */
function reportOf(contestants) {
  const comments = range(40).map((line) => `# ${(line * 2654435761 ** 2).toString(36)} pads this program\n`).join("");
  const programs = [30, 25, 10].map((most) => `${comments}read n; [ $n -le ${most} ] && echo $n || echo no\n`);
  const files = {};
  for (const problem of range(6)) {
    for (const n of range(30)) for (const ending of ["in", "ans"]) files[`problems/p${problem}/${n}.${ending}`] = `${n}\n`;
    for (const team of range(contestants)) {
      files[`handins/team ${team}/p${problem}.sh`] = programs[Math.floor(team / problem) % 3];
    }
  }
  return path.join(grade(`${contestants}`, files), "report.html");
}

const contestants = 3000;

test(`${contestants} contestants`, async (context) => {
  const report = reportOf(contestants);
  const { size } = fs.statSync(report);
  assert.ok(size < 8000 * contestants, `${size} bytes`);
  await visit(report, {}, async (page) => {
    const ready = await page.evaluate(() => performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd);
    context.diagnostic(`${(size / 2 ** 20).toFixed(1)} MiB, ready after ${Math.round(ready)} ms`);
    assert.equal((await shownNames(page)).length, 100);
    assert.equal(await page.locator("article").count(), 0);

    await page.emulateMedia({ media: "print" });
    assert.equal((await shownNames(page)).length, contestants);
    await page.emulateMedia({ media: "screen" });
    await page.click("#more");
    assert.equal((await shownNames(page)).length, contestants);

    const last = page.locator("#scoreboard tbody tr:last-child th a");
    const name = await last.textContent();
    await last.scrollIntoViewIfNeeded();
    const scroll = await page.evaluate(() => scrollY);
    await last.click();
    await arrive(page, name);
    assert.equal(await page.locator(".cases li").count(), 6 * 30);
    await page.goBack();
    await arrive(page, "Scoreboard");
    assert.equal(await page.evaluate(() => scrollY), scroll);
  });
});
