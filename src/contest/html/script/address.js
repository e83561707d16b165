// The address after `#`, which holds all that is shown, so that any view can be linked to.

/**
 * @typedef {object} Address
 * @property {string[]} path Such as `contestant`, a name and a problem, each spelled as in the report's links.
 * @property {URLSearchParams} query
 */

/** @returns {Address} */
export function currentAddress() {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path: (path || "scoreboard").split("/").map(respell), query: new URLSearchParams(query.join("?")) };
}

/**
 * Mail programs and people spell a link in their own ways.
 * @param {string} part
 * @returns {string}
 */
function respell(part) {
  const escape = (/** @type {string} */ sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  try {
    return encodeURIComponent(decodeURIComponent(part)).replace(/[!'()*~]/g, escape);
  } catch {
    return part;
  }
}
