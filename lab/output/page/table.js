// Tables that sort. Sorting is by value and over all rows, however few of them are shown.
import { asBytes, asCount, asPercent, asRatio, asTime, isKnown, withCommas } from "./format.js";

const ROWS_AT_FIRST = 100;
const UNIT_FORMATS = { bytes: asBytes, work: asCount, time: asTime, ratio: asRatio, share: asPercent };

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string|function(object): *} value a key of the row, or a function of it
 * @property {function(*, object): string} [format] of a known value and its row
 */

/**
 * The columns of a table, as the program described them with `page_table` (columns.h).
 * @param {string} id
 * @param {Object<string, object>} [changes] by key: the fields that this page sets for itself
 * @returns {Column[]}
 */
export function describedColumns(id, changes = {}) {
  const tables = JSON.parse(atob(document.getElementById("result").dataset.tables));
  return Object.entries(tables[id]).sort(([, a], [, b]) => a.index - b.index).map(
    ([key, { title, unit }]) => ({ title, value: key, format: UNIT_FORMATS[unit], ...changes[key] }));
}

/** @type {function(Column, object): *} */
const valueIn = (column, row) =>
  typeof column.value === "string" ? row[column.value] : column.value(row);

/** @type {function(Column, object): string} */
function cellText(column, row) {
  const value = valueIn(column, row);
  if (!isKnown(value)) return "–";
  if (column.format) return column.format(value, row);
  return typeof value === "number" ? withCommas(value) : value;
}

/**
 * @param {object[]} rows
 * @param {Column} column
 * @param {"ascending"|"descending"} direction
 * @returns {object[]} with the unknown values last
 */
function sortedRows(rows, column, direction) {
  return rows.slice().sort((first, second) => {
    const a = valueIn(column, first), b = valueIn(column, second);
    return isKnown(b) - isKnown(a) || d3[direction](a, b) || 0;
  });
}

/**
 * A column that knows nothing is left out, and so is a table with no rows.
 * @param {d3.Selection} parent
 * @param {string} id
 * @param {object[]} rows
 * @param {Column[]} allColumns
 * @param {function(object): void} [pick] is given a row that was clicked, or whose name was pressed
 * @returns {void}
 */
export function addTable(parent, id, rows, allColumns, pick) {
  if (rows.length === 0) return;
  const columns = allColumns.filter(column => rows.some(row => isKnown(valueIn(column, row))));
  const numeric = new Set(
    columns.filter(column => rows.some(row => typeof valueIn(column, row) === "number")));
  const named = columns.find(column => !numeric.has(column) && !column.format) || columns[0];
  const table = parent.append("div").attr("class", "scrolls").append("table").attr("id", id);
  const heads = table.append("thead").append("tr").selectAll("th").data(columns).join("th")
    .classed("number", column => numeric.has(column));
  const body = table.append("tbody").classed("picks", Boolean(pick));
  const more = parent.append("button").attr("class", "more");
  let order = rows, shown = ROWS_AT_FIRST;

  const fill = () => {
    const cells = body.selectAll("tr").data(order.slice(0, shown)).join("tr").on("click", pick || null)
      .selectAll("td").data(row => columns.map(column => ({ column, row }))).join("td")
      .classed("number", cell => numeric.has(cell.column))
      .text(cell => cellText(cell.column, cell.row));
    cells.filter(cell => pick && cell.column === named).text("").append("button")
      .text(cell => cellText(cell.column, cell.row));
    more.property("hidden", shown >= rows.length)
      .text(`Show more than ${withCommas(shown)} of ${withCommas(rows.length)} rows`);
  };
  more.on("click", () => {
    const firstNew = shown + 1;
    shown *= 5;
    fill();
    body.select(`tr:nth-child(${firstNew})`).attr("tabindex", -1).node().focus();
  });
  heads.append("button").text(column => column.title).on("click", column => {
    const [first, second] =
      numeric.has(column) ? ["descending", "ascending"] : ["ascending", "descending"];
    const was = heads.filter(each => each === column).attr("aria-sort");
    const direction = was === first ? second : first;
    heads.attr("aria-sort", each => each === column ? direction : null);
    order = sortedRows(rows, column, direction);
    fill();
  });
  fill();
}
