// The pages of `judge serve`, as contestants and the jury use them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { HOSTILE, MARKUP } from "./contest.js";
import { serve, withNoReload } from "./server.js";
import { auditShown, write } from "./support.js";

const [JURY, OWLS, ODD, LONG] = [0, 1, 2, 3];
const RIGHT = "read n; echo $((2 * n))\n";

const contest = (keys = "") => ({ "contest.toml": `title = "Cup <b>"\nproblems = ["double", "printed"]\n${keys}\n` });
const files = {
  ...contest(),
  "names.txt": `Night Owls\n${HOSTILE}\n${"W".repeat(100)}\nمحمد (2)\n`,
  "double/statement.md": "# Twice\n\nPrint $2n$.\n",
  "double/sample/1.in": "21\n",
  "double/sample/1.ans": "42\n",
  "printed/statement.pdf": "%PDF-1.4\n",
  "printed/sample/1.in": "1\n",
  "printed/sample/1.ans": "1\n",
};

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

async function upload(page, text, name = "a.sh") {
  await page.getByLabel("Upload a file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await press(page, "Submit");
}

async function ask(page, text) {
  await page.goto("/questions");
  await page.getByLabel("Ask the jury").fill(text);
  await press(page, "Ask");
  await page.locator(".thread", { hasText: text }).waitFor();
}

test("a contestant and the jury", async (t) => {
  const server = await serve(t, "open", files);
  const [jury, owls] = await Promise.all([JURY, OWLS].map((account) => server.logIn(account)));

  await t.test("a refused upload keeps the pasted code", async () => {
    await owls.getByRole("link", { name: "A. Twice" }).click();
    await owls.getByLabel("Or paste the code").fill(RIGHT);
    await upload(owls, RIGHT);
    await owls.getByRole("alert").getByText("both a file and pasted code").waitFor();
    assert.equal(await owls.getByLabel("Or paste the code").inputValue(), RIGHT);
  });

  await t.test("a verdict arrives with no reload", async () => {
    await jury.goto("/submissions");
    await owls.getByLabel("Or paste the code").fill("");
    await withNoReload(jury, async () => {
      await upload(owls, RIGHT);
      await owls.locator("#evidence").getByText("accepted").waitFor();
      await jury.getByRole("row", { name: "Night Owls" }).getByText("AC", { exact: true }).waitFor();
    });
  });

  await t.test("pasted code gets the last language, outlasts a restart, and is then taken", async () => {
    await owls.getByRole("link", { name: "Submit again" }).click();
    await owls.waitForURL("/problems/double#submit");
    await owls.getByLabel("Or paste the code").fill("echo 41\n");
    await server.stop();
    await owls.getByText("The server does not answer").waitFor();
    await server.resume();
    await owls.getByText("The server does not answer").waitFor({ state: "hidden" });
    await press(owls, "Submit");
    await owls.locator("#evidence").getByText("wrong answer").first().waitFor();
  });

  await t.test("a PDF statement is offered", async () => {
    await owls.goto("/problems/printed");
    const [download] = await Promise.all([owls.waitForEvent("download"), owls.locator("#statement a").click()]);
    assert.equal(download.suggestedFilename(), "statement.pdf");
  });

  await t.test("questions and answers arrive, and leave a draft alone", async () => {
    const thread = (text) => jury.locator(".thread", { hasText: text });
    await jury.goto("/questions");
    await ask(owls, "Is n odd?");
    await thread("Is n odd?").getByRole("textbox").fill("Not al");
    await ask(owls, "Is n large?");
    await thread("Is n large?").waitFor();
    await jury.keyboard.type("ways");
    await owls.goto("/");
    await withNoReload(owls, async () => {
      await thread("Is n large?").getByRole("textbox").fill("No.");
      await thread("Is n large?").getByRole("checkbox").check();
      await press(thread("Is n large?"), "Answer");
      assert.equal(await owls.locator("#news p").textContent(), "From the jury: Is n large? No.");
    });
    await thread("Is n large?").getByText("The jury, to everyone").waitFor();
    assert.equal(await thread("Is n odd?").getByRole("textbox").inputValue(), "Not always");
  });
});

test("the start reveals the problems", async (t) => {
  const server = await serve(t, "timed", { ...files, ...contest("start = 2999-01-01T00:00:00Z") });
  const owls = await server.logIn(OWLS);
  assert.match(await owls.locator("#clock").textContent(), /^Starts in/);
  assert.doesNotMatch(await owls.content(), /Twice|double/);
  await withNoReload(owls, async () => {
    // Moving the start needs no waiting for a clock.
    await server.stop();
    write("timed", contest("start = 2020-01-01T00:00:00Z"));
    await server.resume();
    await owls.getByRole("link", { name: "A. Twice" }).waitFor();
  });
});

test("every page", async (t) => {
  const server = await serve(t, "odd", { ...files, ...contest('scoring = "icpc"\nduration = "5h"') });
  const [jury, odd, long] = await Promise.all([JURY, ODD, LONG].map((account) => server.logIn(account)));
  for (const page of [odd, long]) {
    await page.goto("/problems/double");
    await upload(page, `cat <<'END'\n${MARKUP}\nEND\n`);
    await page.locator("#evidence").getByText("wrong answer").first().waitFor();
    await ask(page, MARKUP);
  }
  await jury.getByRole("button", { name: "Rejudge double" }).click();
  await jury.getByText("0 of 2 results changed.").waitFor();
  const pages = [
    ...["/", "/problems/double", "/submissions/2", "/scoreboard", "/questions"].map((path) => [long, path]),
    ...["/jury", "/submissions", "/questions", "/jury/accounts", "/jury/slips"].map((path) => [jury, path]),
  ];

  await t.test("shows users' text as text", async () => {
    const expected = { "/submissions/1": [HOSTILE, MARKUP], "/questions": [HOSTILE, MARKUP], "/scoreboard": [HOSTILE], "/jury/slips": [HOSTILE] };
    for (const [path, texts] of Object.entries(expected)) {
      await jury.goto(path);
      for (const text of texts) assert.ok((await jury.locator("main").textContent()).includes(text), `${path}: ${text}`);
      assert.equal(await jury.locator("img").count(), 0, path);
    }
  });

  for (const [colorScheme, width] of [["light", 1200], ["dark", 360]]) {
    await t.test(`fits ${width} pixels and passes axe's checks, in ${colorScheme} colours`, async () => {
      for (const [page, path] of pages) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 700 });
        await page.goto(path);
        const wide = (parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.className || part.localName);
        assert.deepEqual(await page.locator("header nav, .card").evaluateAll(wide), [], path);
        await auditShown(page, path);
      }
    });
  }
});
