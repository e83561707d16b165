// Shows the view that the address names, and returns the reader to their place on Back.

import { currentAddress } from "./address.js";
import { openCase, openContestant } from "./contestant.js";
import { find, markCurrent } from "./dom.js";
import { enableScoreboard, showScoreboard } from "./scoreboard.js";

const contestTitle = document.title;
/** @type {Map<number, { scroll: number, focus: Element | null }>} By the history entry's number. */
const places = new Map();
let entry = 0;
let navigation = new AbortController();

/**
 * @param {import("./address.js").Address} address
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement | null>}
 */
async function openView({ path, query }, signal) {
  const [kind, name, problem] = path;
  if (kind === "contestant" && name !== undefined) return openContestant(name, problem, signal);
  if (kind === "scoreboard") showScoreboard(query);
  const view = document.getElementById(path.join("/"));
  return view?.matches(".view:not(#contestant)") ? view : null;
}

/** @param {boolean} isFirst Whether the page has just been opened. */
async function navigate(isFirst) {
  navigation.abort();
  const { signal } = (navigation = new AbortController());
  places.set(entry, { scroll: scrollY, focus: document.activeElement });
  if (typeof history.state !== "number") history.replaceState(Math.random(), "");
  entry = history.state;

  const address = currentAddress();
  const opened = await openView(address, signal).catch(() => find("#unreadable", HTMLElement));
  if (signal.aborted) return;
  const caseName = address.path[3];
  const linkedCase = opened && openCase(opened, caseName);
  const lacksCase = opened?.id === "contestant" && caseName !== undefined && !linkedCase;
  const view = opened && !lacksCase ? opened : find("#unknown", HTMLElement);
  for (const each of document.querySelectorAll(".view")) each.classList.toggle("current", each === view);
  markCurrent(document.querySelectorAll("body > header nav a"), view.id);
  const heading = view.querySelector("h1");
  document.title = `${heading?.textContent} · ${contestTitle}`;
  const place = isFirst ? undefined : places.get(entry);
  if (linkedCase && !place) {
    linkedCase.focus({ preventScroll: true });
    linkedCase.scrollIntoView();
    return;
  }
  if (isFirst) return;

  if (place?.focus instanceof HTMLElement && view.contains(place.focus)) {
    place.focus.focus({ preventScroll: true });
  } else if (!view.contains(document.activeElement)) {
    heading?.focus({ preventScroll: true });
  }
  scrollTo(0, place?.scroll ?? 0);
}

history.scrollRestoration = "manual";
enableScoreboard();
addEventListener("hashchange", () => navigate(false));
navigate(true);
