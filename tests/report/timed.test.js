// The report, the public standings and the feedback of a timed contest.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { files as untimed, HOSTILE } from "./contest.js";
import { arrive, audit, go, grade, shownNames, visit } from "./support.js";

const LOG = [
  ["owls", "double", "0:10:00", "small.sh"],
  ["owls", "double", "0:30:59", "double.sh"],
  ["larks", "double", "0:20:00", "small.sh"],
  ["larks", "double", "0:25:00", "large.sh"],
  ["larks", "b", "5:00:00", "echo.sh"],
  [HOSTILE, "b", "1:00:00", "echo.sh"],
  [HOSTILE, "double", "4:00:00", "double.sh"],
];
const csv = (rows) => rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
const files = {
  ...Object.fromEntries(Object.entries(untimed).filter(([file]) => file.startsWith("problems/double/"))),
  "problems/double/problem.toml": `version = 1
input = "int n in 1..999999999"
subtasks = [{ name = "small", points = 30, where = "n <= 100" }, { name = "large", points = 70, where = "n > 100" }]
`,
  "problems/b/1.in": "7\n",
  "problems/b/1.ans": "7\n",
  "double.sh": "read n; echo $((2 * n))\n",
  "small.sh": "read n; echo $((n > 100 ? 0 : 2 * n))\n",
  "large.sh": "read n; echo $((n > 100 ? 2 * n : 0))\n",
  "echo.sh": "read n; echo $n\n",
  "log.csv": csv([["contestant", "problem", "time", "file"], ...LOG]),
};
const [icpc, ioi] = ["icpc", "ioi"].map((scoring) => {
  const rules = `duration = "5h"\nfreeze = "1h"\nscoring = "${scoring}"\nproblems = ["problems/double", "problems/b"]`;
  const out = grade(scoring, { ...files, "contest.toml": rules }, { flags: ["--feedback"] });
  return (file) => path.join(out, file);
});
const PHONE = { colorScheme: "dark", viewport: { width: 340, height: 700 } };

const texts = async (locator) => (await locator.allTextContents()).map((text) => text.trim());
const rows = (page, table) =>
  page.locator(`${table} tbody tr`).evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));

test("the public sees the frozen board, and no source or case", () =>
  visit(icpc("standings.html"), PHONE, async (page) => {
    assert.deepEqual(await texts(page.locator("thead th")), ["Rank", "Contestant", "Solved", "A double", "B"]);
    assert.deepEqual(await rows(page, ".board"), [
      ["1", "owls", "1 penalty 50", "solved in minute 30 ★ first to solve, 2 tries", ""],
      ["2", HOSTILE, "1 penalty 60", "? 0 + 1 pending", "solved in minute 60 ★ first to solve, 1 try"],
      ["3", "larks", "0 penalty 0", "– not solved 2 tries", ""],
    ]);
    assert.deepEqual(await texts(page.locator(".leaders li")), ["1. owls", `2. ${HOSTILE}`]);
    assert.doesNotMatch(fs.readFileSync(icpc("standings.html"), "utf8"), /read n|walrus|314159265|\.sh\b/);
    const lines = (terms) => terms.map((term) => term.getClientRects().length);
    assert.deepEqual(await page.locator("dl.legend dt b").evaluateAll(lines), [1, 1, 1]);
    await audit(page, "Standings");
  }));

test("each time of the chart stands under its line", () =>
  visit(ioi("standings.html"), {}, async (page) => {
    const middles = (elements) =>
      elements.map((element) => {
        const range = new Range();
        range.selectNodeContents(element);
        const { x, width } = (element.firstChild ? range : element).getBoundingClientRect();
        return x + width / 2;
      });
    const [lines, times] = await Promise.all([".grid", ".times span"].map((it) => page.locator(it).evaluateAll(middles)));
    assert.deepEqual(lines.map((x, index) => Math.abs(x - times[index + 1]) < 2), [true, true, true, true]);
    await audit(page, "Standings");
  }));

test("the jury sees through the freeze, sorts by the minute, and follows a name to its history", () =>
  visit(icpc("report.html"), {}, async (page) => {
    assert.deepEqual(await shownNames(page), [HOSTILE, "owls", "larks"]);
    await audit(page, "Scoreboard");
    await page.locator("#scoreboard button", { hasText: "double" }).click();
    await page.locator('#scoreboard th[aria-sort]:has-text("double")').waitFor();
    assert.deepEqual(await shownNames(page), ["owls", HOSTILE, "larks"]);

    await page.locator("#scoreboard th a", { hasText: "larks" }).click();
    await arrive(page, "larks");
    assert.deepEqual(await texts(page.locator(".cards a")), ["double 2 tries WA", "b nothing counts"]);
    assert.deepEqual(await rows(page, ".history"), [
      ["0:20:00", "double", "WA"],
      ["0:25:00", "double", "WA"],
      ["5:00:00", "b", "AC after the end, so it does not count"],
    ]);
    await go(page, "contestant/owls");
    await audit(page, "owls");
    assert.deepEqual(await texts(page.locator(".cards a")), ["double solved in minute 30 2 tries AC", "b nothing handed in"]);
  }));

test("under ioi the report and the feedback explain a combined score, and fit a dark phone", async () => {
  await visit(ioi("report.html"), PHONE, async (page) => {
    assert.deepEqual((await rows(page, ".board"))[1], ["2", "larks", "100", "100 2 tries", ""]);
    await audit(page, "Scoreboard");
  });
  await visit(ioi("feedback/larks.html"), PHONE, async (page) => {
    assert.match(await page.innerText("main"), /from the other submissions, the problem earns 100/);
    await page.locator(".attempt > summary").first().click();
    assert.doesNotMatch(await page.content(), /walrus|314159265|owls/);
    await audit(page, "larks");
  });
});
