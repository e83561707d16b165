// Sorts and searches the scoreboard's rows.

import { currentAddress } from "./address.js";
import { find } from "./dom.js";

/** As many as scoreboard.css shows until all are asked for. */
const FIRST_ROWS = 100;
/** Browsers refuse an address that is rewritten at every keystroke of a held key. */
const TYPING_PAUSE_MS = 100;
/** @type {Record<string, string>} What is typed for the letters that are not a plain one with an accent. */
const PLAIN_LETTERS = {
  ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ŋ: "n", ə: "e", æ: "ae", œ: "oe", ß: "ss", þ: "th", ς: "σ",
};

const body = find("#scoreboard tbody", HTMLTableSectionElement);
const search = find("#search", HTMLInputElement);
const more = find("#more", HTMLButtonElement);
const headers = [...find("#scoreboard thead tr", HTMLTableRowElement).cells];
const rows = [...body.rows].map((element) => {
  const name = element.querySelector("th")?.textContent ?? "";
  return { element, name, folded: fold(name) };
});
/** @typedef {(typeof rows)[number]} Row */

/** The sorting and search that the rows were last arranged for. */
let arrangement = "rank ascending ";

/** @param {URLSearchParams} query */
export function showScoreboard(query) {
  const column = Math.max(0, headers.findIndex((header) => header.dataset.sort === query.get("sort")));
  const order = query.get("order") === "descending" ? "descending" : "ascending";
  const wanted = query.get("search") ?? "";
  headers.forEach((header, index) => (header.ariaSort = index === column ? order : null));
  if (search.value !== wanted) search.value = wanted;

  const asked = `${headers[column]?.dataset.sort} ${order} ${wanted}`;
  if (asked !== arrangement) {
    arrangement = asked;
    const words = fold(wanted).split(/\s+/);
    const found = rows.filter((row) => words.every((word) => row.folded.includes(word)));
    body.replaceChildren(...sorted(found, column, order === "ascending" ? 1 : -1).map((row) => row.element));
  }
  const count = body.rows.length;
  more.hidden = body.classList.toggle("whole", query.has("all") || count <= FIRST_ROWS);
  more.textContent = `Show all ${count}`;
  const hint = count === 1 ? ". Enter opens it." : "";
  find("#found", HTMLElement).textContent = wanted && `${count} of ${rows.length} contestants match${hint}`;
}

/**
 * Rows without a score come last either way, and equal ones stay in order of rank.
 * @param {Row[]} found
 * @param {number} column
 * @param {1 | -1} direction
 * @returns {Row[]}
 */
function sorted(found, column, direction) {
  if (headers[column]?.dataset.sort === "name") {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return found.sort((a, b) => direction * compare(a.name, b.name));
  }
  const keyed = found.map((row) => {
    const value = row.element.cells[column]?.dataset.value;
    return { row, key: value === undefined ? Infinity : direction * Number(value) };
  });
  return keyed.sort((a, b) => a.key - b.key || 0).map(({ row }) => row);
}

/**
 * Lets `angstrom` find `Ångström`, `soren` find `Søren`, and `obrien` find `O’Brien`.
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return [...text.normalize("NFKD").toLowerCase().replace(/[\p{Mark}'‘’ʻʼ]/gu, "")]
    .map((letter) => PLAIN_LETTERS[letter] ?? letter)
    .join("");
}

/**
 * Changes the view without adding to the history, so that Back leaves the scoreboard.
 * @param {Record<string, string>} changes An empty value removes its key.
 */
function adjust(changes) {
  const { path, query } = currentAddress();
  if (path[0] !== "scoreboard") return;
  for (const [key, value] of Object.entries(changes)) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  history.replaceState(history.state, "", `#scoreboard?${query}`.replace(/\?$/, ""));
  showScoreboard(query);
}

export function enableScoreboard() {
  for (const header of headers) {
    header.querySelector("button")?.addEventListener("click", () => {
      const sort = header.dataset.sort ?? "";
      const descends = header.ariaSort ? header.ariaSort === "ascending" : header.dataset.best !== "lowest";
      adjust({ sort, order: descends ? "descending" : "", search: search.value });
    });
  }
  let typing = 0;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => adjust({ search: search.value }), TYPING_PAUSE_MS);
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    clearTimeout(typing);
    adjust({ search: search.value });
    if (body.rows.length === 1) body.querySelector("a")?.click();
  });
  more.addEventListener("click", () => {
    adjust({ all: "yes" });
    body.rows[FIRST_ROWS]?.querySelector("a")?.focus();
  });
  document.addEventListener("keydown", (event) => {
    const isShortcut = event.key === "/" && !event.ctrlKey && !event.metaKey;
    if (!isShortcut || event.target === search || !search.offsetParent) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
}
