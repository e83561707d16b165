// Keeps a served page current, runs its clock, and sends its forms without losing what was typed.

const POLL_MS = 2000;
/** While a verdict is awaited. */
const EAGER_POLL_MS = 500;
/** A submission that stays pending longer is waiting for others, or for the jury. */
const EAGER_POLLS = 20;

/** @type {Map<string, string>} Each live part as the server last sent it. */
const shown = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
/** The server's tag for the page as it is shown. */
let tag = "";
let polls = 0;
/** When the clock reaches zero, by `performance.now()`, which does not depend on the machine's own clock. */
let zero = 0;

/** @param {string} html */
function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/**
 * Whether replacing the part would take away what its reader is doing.
 * @param {Element} part
 */
function isInUse(part) {
  const fields = [...part.querySelectorAll("textarea, input:not([type=hidden], [type=checkbox])")];
  return fields.some((field) => field === document.activeElement || ("value" in field && field.value !== ""));
}

/**
 * Replaces what is in a part, and keeps the focus and the scrolling.
 * @param {Element} part
 * @param {Element} fresh
 */
function replace(part, fresh) {
  const focusable = () => [...part.querySelectorAll("a[href], button, summary, [tabindex]")];
  const focused = focusable().findIndex((each) => each === document.activeElement);
  const { scrollLeft = 0, scrollTop = 0 } = part.querySelector(".board") ?? {};
  shown.set(part.id, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
  part.querySelector(".board")?.scrollTo(scrollLeft, scrollTop);
  const heir = focusable()[focused];
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  adopt(part);
}

/**
 * Sets the clock, and marks the reader's own row.
 * @param {Element} part
 */
function adopt(part) {
  const left = part.querySelector("[data-left]")?.getAttribute("data-left");
  if (left) zero = performance.now() + Number(left);
  part.querySelector(`[data-contestant="${part.getAttribute("data-own")}"]`)?.classList.add("own");
}

async function refresh() {
  const response = await fetch(location.href, { headers: tag ? { "If-None-Match": tag } : {}, cache: "no-store" });
  if (response.redirected) return location.reload();
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.status !== 200) return;
  tag = response.headers.get("ETag") ?? "";
  for (const fresh of parse(await response.text()).querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (!part || shown.get(part.id) === fresh.innerHTML) continue;
    // With no tag, the whole page comes again next time.
    if (isInUse(part)) tag = "";
    else replace(part, fresh);
  }
}

async function poll() {
  if (!document.hidden) {
    const isOffline = await refresh().then(() => false, () => true);
    document.getElementById("offline")?.toggleAttribute("hidden", !isOffline);
  }
  schedule();
}

function schedule() {
  const isEager = polls++ < EAGER_POLLS && document.querySelector("[data-pending]");
  setTimeout(poll, isEager ? EAGER_POLL_MS : POLL_MS);
}

function tick() {
  const clock = document.querySelector("[data-left]");
  const seconds = Math.max(0, Math.floor((zero - performance.now()) / 1000));
  const twoDigits = (/** @type {number} */ count) => String(Math.floor(count) % 60).padStart(2, "0");
  if (clock) clock.textContent = `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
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
  if (!response.ok) return parse(await response.text()).getElementById("refusal")?.textContent ?? response.statusText;
  location.assign(response.url);
  return "";
}

document.addEventListener("submit", async (event) => {
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-send")) return;
  event.preventDefault();
  const question = button?.getAttribute("data-confirm");
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const reason = await send(form).catch(
    () => "The server did not answer, or the file has changed since it was chosen. See whether it arrived before you send it again.",
  );
  // On success it stays busy until the next page comes, so that a second click sends nothing.
  if (!reason) return;
  form.ariaBusy = null;
  const place = form.querySelector(".refusal");
  place?.removeAttribute("hidden");
  place?.replaceChildren(reason);
});

addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));
for (const button of document.querySelectorAll("[data-print]")) {
  button.removeAttribute("hidden");
  button.addEventListener("click", () => print());
}
document.querySelectorAll("[data-live]").forEach(adopt);
if (shown.size > 0) {
  setInterval(tick, 250);
  schedule();
}
