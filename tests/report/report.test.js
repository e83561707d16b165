// The report and the feedback pages, used as a reader would.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { files, HOSTILE, LONG, MARKUP, NAMES, ODD_PROBLEM } from "./contest.js";
import { arrive, audit, evidence, go, grade, shownNames, visit } from "./support.js";

const out = grade("hostile", files, { flags: ["--feedback"], status: 2 });
const report = path.join(out, "report.html");
const feedback = (name) => path.join(out, "feedback", `${name}.html`);
const row = (page, name) => page.locator("#scoreboard tbody tr", { hasText: name });
const sortBy = (page, label) => page.locator("#scoreboard button", { hasText: label }).click();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);

test("the scoreboard gives every verdict in words", () =>
  visit(report, {}, async (page) => {
    assert.deepEqual(await shownNames(page), NAMES);
    const cells = (name) => row(page, name).locator("td").allTextContents();
    assert.deepEqual(await cells("team 9"), ["2", "100", "100 AC", "0 CE"]);
    assert.deepEqual(await cells("team 10"), ["3", "30", "– nothing handed in", "30 WA"]);
    assert.deepEqual(await cells("__proto__"), ["4", "0+", "– nothing handed in", "? JE"]);
    assert.match(await page.innerText("#scoreboard"), /1 score incomplete/);
  }));

test("sorting and searching outlast a reload", () =>
  visit(report, {}, async (page) => {
    await sortBy(page, "double");
    assert.deepEqual(await shownNames(page), ["Ångström", "team 10", "team 9", HOSTILE, LONG, "__proto__"]);
    await sortBy(page, "double");
    assert.deepEqual(await shownNames(page), ["team 9", HOSTILE, LONG, "team 10", "Ångström", "__proto__"]);
    await sortBy(page, "Contestant");
    assert.deepEqual((await shownNames(page)).slice(2), ["Ångström", "team 9", "team 10", LONG]);
    await sortBy(page, "Contestant");
    await page.fill("#search", "TEAM");
    await page.getByText("2 of 6 contestants match").waitFor();
    await page.reload();
    assert.deepEqual(await shownNames(page), ["team 10", "team 9"]);
    assert.equal(await page.innerText("[aria-sort=descending]"), "Contestant");
  }));

test("the keyboard leads from a search to a failing case, and Back returns to the same link", () =>
  visit(report, {}, async (page) => {
    await page.keyboard.type("/10");
    await page.getByText("1 of 6 contestants match").waitFor();
    for (let tabs = 0; tabs < 10 && (await focused(page)) !== "30 WA"; tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await arrive(page, "team 10");
    assert.equal(await focused(page), "team 10");
    const shown = await Promise.all(["Input", "Expected", "Output"].map((it) => evidence(page, it).textContent()));
    assert.deepEqual(shown, ["314159265\n", "628318530\n", "314159265\n"]);
    assert.match(await page.innerText("article:visible table"), /small.*30 \/ 30\s+WA large.*secret\/walrus\s+0 \/ 70/s);
    assert.match(await page.innerText("article:visible .source"), /^read n; \[/);

    await page.goBack();
    await arrive(page, "Scoreboard");
    assert.deepEqual([await shownNames(page), await focused(page)], [["team 10"], "30 WA"]);
    await page.goForward();
    await arrive(page, "team 10");
  }));

test("a search needs no accents, and a link no escapes", () =>
  visit(report, { hash: "#scoreboard?search=angstrom" }, async (page) => {
    assert.deepEqual(await shownNames(page), ["Ångström"]);
    await go(page, "contestant/Ångström/double");
    await arrive(page, "Ångström");
    assert.deepEqual(await page.locator("h2:visible").allInnerTexts(), ["Double <b>it</b>"]);
  }));

test("a link to nothing says so", () =>
  visit(report, { hash: "#contestant/nobody" }, async (page) => {
    await arrive(page, "Not in this report");
    for (const address of ["contestant/team 9/nothing", "contestant/team 10/double/nothing", "contestant", "%", "search"]) {
      await go(page, "scoreboard");
      await arrive(page, "Scoreboard");
      await go(page, address);
      await arrive(page, "Not in this report");
    }
  }));

test("names, outputs and messages stay text, also with the policy off", () =>
  visit(report, { bypassCSP: true }, async (page) => {
    const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.href));
    assert.ok(links.length > 15);
    for (const link of new Set(links)) {
      await page.goto(`${link.split("#")[0]}#nowhere`);
      await arrive(page, "Not in this report");
      await page.goto(link);
      await page.locator("#unknown").waitFor({ state: "hidden" });
      assert.equal(await page.locator("img, [onload], [onerror], #unreadable:visible").count(), 0, link);
    }
    await page.getByRole("link", { name: "Scoreboard" }).click();
    await row(page, HOSTILE).getByText("0 WA").click();
    await arrive(page, HOSTILE);
    assert.equal(await evidence(page, "Output").textContent(), `${MARKUP}\\x1b[2J\n${LONG}\n`);
    await page.locator("body > header").getByText(ODD_PROBLEM).click();
    await arrive(page, ODD_PROBLEM);
  }));

test("the policy stops markup that should slip through", () =>
  visit(report, { expected: [/Content Security Policy/, /\/x$/] }, async (page) => {
    const blocked = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const seen = new Set();
          addEventListener("securitypolicyviolation", (event) => {
            if (seen.add(event.effectiveDirective).size === 3) resolve([...seen].sort());
          });
          setTimeout(() => resolve([...seen]), 60_000);
          document.body.insertAdjacentHTML("beforeend", "<img src=x onerror=alert(1) style=color:red>");
        }),
    );
    assert.deepEqual(blocked, ["img-src", "script-src-attr", "style-src-attr"]);
  }));

test("a problem's charts count its submissions", () =>
  visit(report, { hash: "#problem/double" }, async (page) => {
    const chart = (heading, items) => page.locator("section.card:visible", { hasText: heading }).locator(items);
    assert.deepEqual(await chart("Scores", "span").allTextContents(), ["0", "30", "100"]);
    assert.deepEqual(await chart("Scores", "text").allTextContents(), ["3", "1", "1"]);
    const times = await chart("Run times", "text").allTextContents();
    assert.equal(times.reduce((sum, count) => sum + Number(count), 0), 4);
    const cases = await chart("Cases that caught", "tbody :is(th, .number)").allTextContents();
    assert.deepEqual(cases, ["secret/walrus", "3", "1", "sample/1", "2", "0"]);
  }));

for (const [screen, options] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 340, height: 700 } },
})) {
  test(`every view fits ${screen} and passes axe's checks of contrast and structure`, async () => {
    const views = [["scoreboard", "Scoreboard"], ["problem/double", "Double <b>it</b>"], ["warnings", "Warnings"]];
    for (const name of [HOSTILE, LONG, "__proto__"]) views.push([`contestant/${encodeURIComponent(name)}`, name]);
    await visit(report, options, async (page) => {
      const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(background.match(/\d+/)) < 128, options.colorScheme === "dark");
      for (const [address, heading] of views) {
        await go(page, address);
        await audit(page, heading);
      }
    });
    await visit(feedback("team 10"), options, (page) => audit(page, "team 10"));
  });
}

test("paper is light and has no controls", () =>
  visit(report, { colorScheme: "dark" }, async (page) => {
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "light");
    assert.equal(await page.locator("#search:visible, nav:visible").count(), 0);
    assert.deepEqual(await shownNames(page), NAMES);
  }));

test("the scoreboard and the charts need no script", () =>
  visit(report, { javaScriptEnabled: false }, async (page) => {
    const headings = await page.locator("h1:visible").allInnerTexts();
    assert.deepEqual(headings, ["Scoreboard", ODD_PROBLEM, "Double <b>it</b>", "Warnings"]);
  }));

test("feedback shows the contestant's own work, and no secret that it printed", async () => {
  const pages = fs.readdirSync(path.join(out, "feedback"));
  assert.equal(pages.length, NAMES.length);
  for (const name of pages) {
    const text = fs.readFileSync(path.join(out, "feedback", name), "utf8");
    assert.doesNotMatch(text, /314159265|628318530|walrus|<script/, name);
    assert.equal(["Ångström", "team 9", "team 10", "__proto__"].filter((it) => text.includes(it)).length > 1, false);
  }
  await visit(feedback("team 10"), {}, async (page) => {
    assert.match(await page.innerText("main"), /30 \/ 200.*AC\s+sample\/1.*WA\s+secret case 1.*read n; \[/s);
  });
});
