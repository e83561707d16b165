// Keeps a served page current, runs its clock, and sends its forms without losing what was typed.

const POLL_MS = 2000;
/** While a verdict is awaited. */
const EAGER_POLL_MS = 500;
/** A submission that stays pending longer is waiting for others, or for the jury. */
const EAGER_POLLS = 20;
/** No answer for so long means that the server is gone, or that this machine slept and stopped the clock. */
const SILENCE_MS = 15_000;

/** @type {WeakMap<Node, string>} Each child of a live part, as the server sent it. */
const sent = new WeakMap();
/** The server's tag for the page as it is shown. With none, the whole page comes again. */
let tag = "";
let [polls, requests, answeredAt] = [0, 0, 0];
/** When the clock reaches zero, by `performance.now()`, which does not depend on the machine's own clock. */
let zero = 0;

/** @param {string} html */
function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** @param {Node} node */
function markup(node) {
  return node instanceof Element ? node.outerHTML : (node.textContent ?? "");
}

/** @param {ParentNode} within */
function hasDraft(within) {
  return [...within.querySelectorAll("textarea")].some((field) => field.value !== "");
}

/**
 * Shows a message in its place, or hides the place if there is none.
 * @param {Element | null} place
 * @param {string} message
 */
function say(place, message) {
  place?.toggleAttribute("hidden", !message);
  if (place && place.textContent !== message) place.textContent = message;
}

/**
 * Replaces the children that have changed, but none in which something is being written.
 * @param {Element} part
 * @param {Element} fresh
 */
function replaceChanged(part, fresh) {
  const left = new Set(part.childNodes);
  const wanted = [...fresh.childNodes].map((node) => {
    const html = markup(node);
    const namesake = node instanceof Element && node.id ? document.getElementById(node.id) : null;
    const same = [...left].find((old) => sent.get(old) === html);
    const kept = same ?? (namesake && hasDraft(namesake) ? namesake : null);
    if (kept && !same) tag = "";
    if (kept) left.delete(kept);
    else sent.set(node, html);
    return kept ?? node;
  });
  for (const old of left) old.remove();
  // A child that is moved loses the focus, so those that are in place are left alone.
  for (const [index, node] of wanted.entries()) {
    const there = part.childNodes[index] ?? null;
    if (there !== node) part.insertBefore(node, there);
  }
}

/**
 * Brings a part up to date, and keeps the focus and the scrolling.
 * @param {Element} part
 * @param {Element} fresh
 */
function update(part, fresh) {
  const [focused, board] = [document.activeElement, part.querySelector(".board")];
  const { scrollLeft = 0, scrollTop = 0 } = board ?? {};
  replaceChanged(part, fresh);
  if (!board?.isConnected) part.querySelector(".board")?.scrollTo(scrollLeft, scrollTop);
  if (focused && focused !== document.activeElement) {
    const role = (/** @type {Element} */ it) => it.getAttribute("href") ?? it.ariaLabel ?? it.textContent;
    const heir = focused.isConnected ? focused : [...part.querySelectorAll(focused.localName)].find((it) => role(it) === role(focused));
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
  markOwnRow(part);
}

/** @param {Element} part */
function markOwnRow(part) {
  part.querySelector(`[data-contestant="${part.getAttribute("data-own")}"]`)?.classList.add("own");
}

/** @param {Document} page */
function setClock(page) {
  zero = performance.now() + Number(page.querySelector("[data-left]")?.getAttribute("data-left") ?? 0);
}

function tick() {
  const clock = document.querySelector("[data-left]");
  const seconds = Math.max(0, Math.floor((zero - performance.now()) / 1000));
  const twoDigits = (/** @type {number} */ count) => String(Math.floor(count) % 60).padStart(2, "0");
  say(clock, `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`);
}

/** Gives the reason if the page cannot be kept current. */
async function refresh() {
  const request = ++requests;
  const response = await fetch(location.href, {
    headers: tag && Date.now() - answeredAt < SILENCE_MS ? { "If-None-Match": tag } : {},
    cache: "no-store",
    signal: AbortSignal.timeout(SILENCE_MS),
  });
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.redirected) {
    if (hasDraft(document)) return "You are logged out. Copy what you have written, and then reload the page.";
    location.reload();
    return "";
  }
  const html = await response.text();
  // The answer to a later request may already be shown.
  if (request !== requests) return "";
  answeredAt = Date.now();
  if (response.status !== 200) return "";
  tag = response.headers.get("ETag") ?? "";
  const page = parse(html);
  setClock(page);
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (part) update(part, fresh);
  }
  return "";
}

async function poll() {
  if (document.hidden) return;
  say(document.getElementById("offline"), await refresh().catch(() => "The server does not answer. Trying again…"));
}

function schedule() {
  const isEager = polls++ < EAGER_POLLS && document.querySelector("[data-pending]");
  setTimeout(() => poll().then(schedule), isEager ? EAGER_POLL_MS : POLL_MS);
}

/**
 * Gives the reason if the form is refused, and otherwise goes where the server says.
 * @param {HTMLFormElement} form
 * @returns {Promise<string>}
 */
async function send(form) {
  const data = new FormData(form);
  const limit = Number(form.querySelector("[data-limit]")?.getAttribute("data-limit") ?? Infinity);
  const bytes = [...data.values()].reduce((sum, value) => sum + (value instanceof File ? value.size : 0), 0);
  if (bytes > limit) return `The files are larger than the limit of ${limit / 1024} KiB.`;
  const pairs = [...data].map(([key, value]) => [key, String(value)]);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(pairs);
  const response = await fetch(form.action, { method: "POST", body });
  if (!response.ok) {
    return parse(await response.text()).getElementById("refusal")?.textContent ?? `The server refused it, with status ${response.status}.`;
  }
  if (new URL(response.url).pathname === location.pathname) {
    // Loading this page again would empty its other forms.
    form.reset();
    await poll();
    form.ariaBusy = null;
  } else {
    // It stays busy until the next page comes, so that a second click sends nothing.
    location.assign(response.url);
  }
  return "";
}

/**
 * Pasting code drops a chosen file, and picks the language that was last used. Choosing a file takes that pick back.
 * @param {Element} form
 */
function assistSubmitting(form) {
  const [file, code, language] = [form.querySelector("[type=file]"), form.querySelector("textarea"), form.querySelector("select")];
  if (!(file instanceof HTMLInputElement) || !code || !language) return;
  const latest = [...language.options].find((option) => option.value === language.dataset.latest);
  let isPicked = false;
  language.addEventListener("change", () => (isPicked = false));
  file.addEventListener("change", () => {
    if (isPicked) language.value = "";
  });
  code.addEventListener("input", () => {
    if (!code.value) return;
    file.value = "";
    if (latest && !language.value) isPicked = latest.selected = true;
  });
}

document.addEventListener("submit", async (event) => {
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-send")) return;
  event.preventDefault();
  const question = button?.getAttribute("data-confirm");
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  say(form.querySelector(".refusal"), "");
  const reason = await send(form).catch(
    () => "The server did not answer, or the file has changed since it was chosen. See whether it arrived before you send it again.",
  );
  say(form.querySelector(".refusal"), reason);
  if (reason) form.ariaBusy = null;
});

addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));
for (const button of document.querySelectorAll("[data-print]")) {
  button.removeAttribute("hidden");
  button.addEventListener("click", () => print());
}
document.querySelectorAll("#submit").forEach(assistSubmitting);
const parts = document.querySelectorAll("[data-live]");
for (const part of parts) {
  for (const node of part.childNodes) sent.set(node, markup(node));
  markOwnRow(part);
}
if (parts.length > 0) {
  setClock(document);
  setInterval(tick, 250);
  document.addEventListener("visibilitychange", poll);
  schedule();
}
