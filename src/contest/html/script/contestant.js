// Unpacks one contestant's page, which pack.rs stored compressed.

import { find, markCurrent } from "./dom.js";

/**
 * Fills the contestant's view, or gives `null` if the report has no such contestant or problem.
 * @param {string} name
 * @param {string | undefined} problem All are shown if there is none.
 * @param {AbortSignal} signal Says that the reader has already gone elsewhere.
 * @returns {Promise<HTMLElement | null>}
 */
export async function openContestant(name, problem, signal) {
  const view = find("#contestant", HTMLElement);
  const pack = document.getElementById(`pack/${name}`);
  if (!pack) return null;
  if (view.dataset.name !== name) {
    const markup = await unpack(pack.textContent ?? "");
    if (signal.aborted) return null;
    // The judge wrote this markup, and escaped all that came from a contestant.
    view.innerHTML = markup;
    view.dataset.name = name;
  }
  const submissions = [...view.querySelectorAll("article")];
  for (const each of submissions) each.hidden = problem !== undefined && each.dataset.problem !== problem;
  markCurrent(view.querySelectorAll(".cards a"), `contestant/${name}/${problem ?? ""}`);
  return submissions.some((each) => !each.hidden) ? view : null;
}

/**
 * Opens one case of the submission that is shown, and marks it as the current one.
 * @param {HTMLElement} view
 * @param {string | undefined} name
 * @returns {HTMLElement | null} The case, if there is one of that name.
 */
export function openCase(view, name) {
  view.querySelector(".cases [aria-current]")?.removeAttribute("aria-current");
  const items = [...view.querySelectorAll("article:not([hidden]) .cases li")];
  const item = items.find((each) => each.getAttribute("data-case") === name);
  if (!(item instanceof HTMLElement)) return null;
  for (const fold of [item.closest("details"), item.querySelector("details")]) fold?.setAttribute("open", "");
  item.ariaCurrent = "true";
  item.tabIndex = -1;
  return item;
}

/**
 * @param {string} base64
 * @returns {Promise<string>}
 */
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}
