// Figures, in the units of the text reports.

/**
 * @param {number} base
 * @param {string[]} units
 * @returns {function(number): string} three digits and a unit
 */
function scaledBy(base, units) {
  return amount => {
    let unit = 0;
    for (; amount >= 999.5 && unit + 1 < units.length; unit++) amount /= base;
    const decimals = unit === 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return amount.toFixed(decimals) + units[unit];
  };
}

export const asBytes = scaledBy(1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]);
export const asCount = scaledBy(1000, ["", " k", " M", " G", " T"]);
export const asTime = scaledBy(1000, [" ns", " µs", " ms", " s"]);
export const withCommas = d3.format(",.0f");
export const asPercent = d3.format(".1%");

/** @type {function(number): string} */
export const asRatio = ratio => `${ratio.toFixed(2)}×`;

/** @type {function(number): string} */
export const asAddress = address => `0x${address.toString(16)}`;

/** @type {function(number): string} the low digits, which tell neighbours apart */
export const asShortAddress = address => `…${address.toString(16).slice(-6)}`;

/** @type {function(number, string): string} "1 plug", "2 plugs" */
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {function(*): boolean} */
export const isKnown = value => value !== null && value !== undefined;

/**
 * @param {string} text
 * @param {number} room in characters
 * @returns {string} its end, which says the most, or nothing if too little fits
 */
export function fitted(text, room) {
  const letters = Array.from(text);
  if (letters.length <= room) return text;
  return room < 4 ? "" : `…${letters.slice(1 - Math.floor(room)).join("")}`;
}
