// Finds the parts of the page.

/**
 * The element that the report is known to hold.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the report has no ${selector}`);
  return element;
}

/**
 * Marks the link that leads to an address as the current one.
 * @param {Iterable<Element>} links
 * @param {string} address
 */
export function markCurrent(links, address) {
  for (const link of links) {
    if (link.getAttribute("href") === `#${address}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}
