// Starts `$JUDGE serve`, and opens its pages in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

import { browser, environment, write } from "./support.js";

/** Serves the contest.toml and names.txt among `files`, until the test ends. */
export async function serve(t, name, files) {
  const cwd = write(name, files);
  const [faults, contexts] = [[], []];
  let child;

  async function start(address) {
    const args = ["serve", "--contest", "contest.toml", "--roster", "names.txt", "--out", "out", "--listen", address];
    child = spawn(process.env.JUDGE, args, { cwd, env: environment });
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    for await (const line of readline.createInterface(child.stdout)) return line.match(/http:\S+/)[0];
    throw new Error(`the server did not start: ${errors}`);
  }

  async function stop() {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  /** A page of its own, logged in as the account in this row of accounts.csv, where the jury's is 0. */
  async function logIn(account, options = {}) {
    const context = await browser.newContext({ baseURL: url, locale: "en", ...options });
    contexts.push(context);
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().startsWith("Failed to load resource") || faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
    const rows = fs.readFileSync(path.join(cwd, "out/accounts.csv"), "utf8").split("\n");
    const [username, password] = rows[account + 1].split(",");
    await page.goto("/");
    await page.getByLabel("Username").fill(username);
    await page.getByLabel("Password").fill(password);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Log out" }).waitFor();
    return page;
  }

  // It fails on any error, dialog, breach of the policy or request to another address.
  t.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    await stop();
    assert.deepEqual(faults, []);
  });
  const url = await start("127.0.0.1:0");
  return { logIn, stop, resume: () => start(new URL(url).host) };
}

/** Fails if the page is loaded again during `wait`. */
export async function withNoReload(page, wait) {
  await page.evaluate(() => (window.isTheSame = true));
  await wait();
  assert.ok(await page.evaluate(() => window.isTheSame));
}
