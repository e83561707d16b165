// The report and the feedback of a whole class, used as its teacher and students would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { files, FOREIGN, PROBLEMS, SEQUENCE, STUDENTS, wrongFrom } from "./class.js";
import { arrive, evidence, go, grade, shownNames, visit } from "./support.js";

const PHONE = { width: 360, height: 700 };
const out = grade("class", files, { flags: ["--feedback"], status: 2 });
const report = path.join(out, "report.html");
const feedback = (name) => path.join(out, "feedback", `${name}.html`);
const caseRows = (page) => page.locator(".charts .card:last-child tbody tr:visible");
const words = async (rows) => (await rows.allInnerTexts()).map((text) => text.trim().split(/\s+/));

/** Whether the middle of an element is on the screen, with nothing over it. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/** The words of the scoreboard's headings and names that take more than one line. */
const brokenWords = (page) =>
  page.locator("#scoreboard th bdi").evaluateAll((names) =>
    names.flatMap(({ firstChild: text }) =>
      [...text.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1 ? [word] : [];
      }),
    ),
  );

test("names and headings stay whole and in view, and every view warns against sharing", () =>
  visit(report, {}, async (page) => {
    const last = page.locator("#scoreboard tbody tr").nth(90);
    for (const viewport of [{ width: 1100, height: 700 }, PHONE]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await brokenWords(page), []);
      await page.locator(".board").evaluate((board) => board.scrollIntoView());
      await last.locator("td").last().scrollIntoViewIfNeeded();
      assert.ok(await page.locator(".board").evaluate((board) => board.scrollLeft > 0));
      assert.ok(await isInView(last.locator("th a")));
      assert.ok(await isInView(page.getByRole("button", { name: PROBLEMS.at(-1) })));
    }
    const place = () => page.locator(".board").evaluate((board) => [board.scrollLeft, board.scrollTop]);
    const [before, name] = [await place(), await last.locator("th").innerText()];
    await last.locator("th a").press("Enter");
    await arrive(page, name);
    assert.ok(await isInView(page.getByText("it holds the secret cases and everyone's code")));
    await page.goBack();
    await arrive(page, "Scoreboard");
    assert.equal((await place())[1], before[1]);
  }));

test("every printed page has every heading", () =>
  visit(report, {}, async (page) => {
    const input = await page.pdf({ format: "A4" });
    const text = execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" });
    const pages = text.split("\f").filter((it) => /\b(AC|WA|RTE|JE)\s+\S+\s+(AC|WA|–)/.test(it));
    assert.ok(pages.length > 2);
    assert.doesNotMatch(text, /equal but for whitespace/);
    for (const each of pages) {
      assert.deepEqual(["Contestant", "Total", ...PROBLEMS].filter((heading) => !each.includes(heading)), []);
    }
    assert.deepEqual(STUDENTS.filter((name) => !text.replace(/\s+/g, " ").includes(name)), []);
  }));

test("a search needs only plain letters, and Enter opens a sole match", () =>
  visit(report, {}, async (page) => {
    for (const [name, typed] of Object.entries(FOREIGN)) {
      await page.fill("#search", typed);
      await page.keyboard.press("Enter");
      await arrive(page, name);
      await page.goBack();
      await arrive(page, "Scoreboard");
      assert.deepEqual(await shownNames(page), [name]);
    }
    await page.fill("#search", "amir");
    await page.keyboard.press("Enter");
    assert.equal(new URL(page.url()).hash, "#scoreboard?search=amir");
  }));

test("every case that caught someone is listed, and its link opens that case", () =>
  visit(report, { hash: "#problem/countdown" }, async (page) => {
    assert.equal(await caseRows(page).count(), 10);
    assert.equal((await words(caseRows(page)))[0][0], "secret/walrus20");
    await page.getByText("4 more cases").click();
    assert.equal(await caseRows(page).count(), 14);
    await page.getByRole("link", { name: "secret/walrus23" }).click();
    const current = page.locator(".cases [aria-current]");
    const check = async () => {
      await current.waitFor();
      assert.match(await current.innerText(), /^WA\s+secret\/walrus23.*Input\s+770023/s);
      assert.ok(await isInView(current));
    };
    await check();
    await page.reload();
    await check();
  }));

test("after --fail-fast, the report counts the skipped cases and ranks none", () => {
  const few = Object.entries(files).filter(([name]) => /^problems\/countdown|^handins\/silent/.test(name));
  const late = { "handins/late/countdown.sh": wrongFrom(20) };
  const lazy = grade("lazy", { ...Object.fromEntries(few), ...late }, { flags: ["--fail-fast"] });
  return visit(path.join(lazy, "report.html"), { hash: "#problem/countdown" }, async (page) => {
    const text = await page.innerText(".view.current");
    assert.match(text, /Cases were skipped in 2 submissions.*without --fail-fast/s);
    assert.doesNotMatch(text, /caught the most/);
    await page.getByText("4 more cases").click();
    const rows = await words(caseRows(page));
    assert.deepEqual([0, 1, 9, 13].map((index) => rows[index].join(" ")), [
      "secret/walrus11 1 0", "secret/walrus12 0 1", "secret/walrus20 1 1", "secret/walrus24 0 2",
    ]);
    await go(page, "contestant/late");
    await page.getByText("Cases 10 of 15 passed, 4 skipped").waitFor();
  });
});

test("one list links to every incomplete score and unjudged file", () =>
  visit(report, {}, async (page) => {
    await page.getByRole("link", { name: "See which, and why." }).click();
    await arrive(page, "Warnings");
    const entries = (heading) => page.locator("#warnings .card", { hasText: heading }).locator("li");
    const incomplete = await entries("Incomplete scores").locator("a").allInnerTexts();
    assert.equal(incomplete.length, await page.locator("#scoreboard td.open").count());
    assert.ok(incomplete.includes("many lines · palindromes"));
    await entries("Incomplete scores").filter({ hasText: "leapyear.pdf" }).getByRole("link").click();
    await arrive(page, "untidy");
    assert.deepEqual(await page.locator("h2:visible").allInnerTexts(), ["leapyear"]);
    await page.goBack();
    await entries("Files to check").filter({ hasText: "homework3.sh" }).getByRole("link").click();
    await arrive(page, "untidy");
  }));

for (const reader of ["teacher", "student"]) {
  test(`the ${reader} sees the evidence on a phone`, () =>
    visit(reader === "teacher" ? report : feedback("noisy"), { viewport: PHONE }, async (page) => {
      const open = async (name, problem) => {
        if (reader === "teacher") await go(page, `contestant/${name}`);
        else await page.setContent(fs.readFileSync(feedback(name), "utf8"));
        await arrive(page, name);
        return page.locator(`article[data-problem=${problem}]`);
      };
      for (const name of ["long line", "many lines"]) {
        const article = await open(name, "sequence");
        for (const [caption, marked] of [["Expected", "2000"], ["Output", "oops"]]) {
          const shown = evidence(article, caption).first();
          await shown.evaluate((text) => text.scrollIntoView());
          assert.equal(await shown.locator("mark").innerText(), marked);
          assert.ok(await isInView(shown.locator("mark")), `${name}: ${caption}`);
        }
        await article.getByText("Show all", { exact: true }).first().click();
        assert.equal(await evidence(article, "Expected").last().innerText(), SEQUENCE);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }

      const unanswered = (await open("many lines", "palindromes")).locator("li", { hasText: "sample/2" });
      await unanswered.locator("summary").click();
      assert.match(await unanswered.innerText(), /Input\s+31337\s+Output\s+got 31337/);

      const stderr = await evidence(await open("noisy", "fibonacci"), "Standard error").innerText();
      assert.match(stderr, /^first\n1\n.*lines left out.*\n200\nlast$/s);
      const prompted = await (await open("noisy", "calculator")).locator("section").innerText();
      assert.equal(prompted.split("seems to hold a prompt").length, 2);
      const silent = await (await open("silent", "countdown")).locator("section").innerText();
      assert.match(silent, reader === "teacher" ? /walrus11.*It printed nothing/s : /secret case 1.*It printed nothing/s);
    }));
}

test("a hand-in with a large data file and many others keeps its main source", () =>
  visit(report, { hash: "#contestant/large/anagrams" }, async (page) => {
    await page.locator("summary", { hasText: "main.sh" }).click();
    assert.match(await page.innerText(".source:visible"), /# the main source/);
  }));

test("feedback warns of an unjudged program, but not of a README or a class file, and names no flag", () =>
  visit(feedback("untidy"), {}, async (page) => {
    const text = await page.innerText("main");
    assert.match(text, /homework3\.sh/);
    assert.doesNotMatch(text, /README|\.class|--[a-z]/);
  }));

test("feedback holds nothing else of a secret case", () => {
  for (const name of STUDENTS) assert.doesNotMatch(fs.readFileSync(feedback(name), "utf8"), /walrus|7700\d\d|9000/, name);
});
