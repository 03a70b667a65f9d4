// `live`: a flame graph of the bytes, and the rows behind it.
import { addFlameGraph } from "./flame.js";
import { asBytes, asPercent, withCommas } from "../../output/page/format.js";
import { addHeadlines, addRemarks, addSection } from "../../output/page/parts.js";
import { addTable, describedColumns } from "../../output/page/table.js";

const UNKNOWN_SITE = "(unknown)";

/** @type {function(object, string): string} what the flame graph's search takes for a table's row */
const searchFor = (row, by) => `${by}:${row[by]}`;

/** @type {function(object): Stack[]} without call stacks, each row is a stack of its own */
function stacksOf(result) {
  const { by } = result;
  if (!result.stacks) {
    return result[`${by}s`]
      .map(row => ({ ...row, frames: [], leaf: `${row[by]}`, rows: [searchFor(row, by)] }));
  }
  const stacks = result.stacks.map(row => {
    const site = row.frames[row.frames.length - 1] || UNKNOWN_SITE;
    return { ...row, leaf: row.type, rows: [searchFor(row, "type"), searchFor({ site }, "site")] };
  });
  if (result.stacks_total > stacks.length) {
    const rest = key => Math.max(0, d3.sum(result.types, row => row[key]) -
                                    d3.sum(result.stacks, row => row[key]));
    const leaf = `${withCommas(result.stacks_total - stacks.length)} smaller stacks`;
    stacks.push({ frames: [], leaf, rows: [], bytes: rest("bytes"), objects: rest("objects") });
  }
  return stacks;
}

/** @type {function(d3.Selection, object, string, function(string): void): void} */
function addLiveTable(main, result, by, search) {
  const rows = result[`${by}s`], total = d3.sum(rows, row => row.bytes) || 1;
  const isInGraph = by === result.by || Boolean(result.stacks);
  const section = addSection(main, `By ${by}`, isInGraph && "Pick a row to find it in the flame graph.");
  addTable(section, `${by}s`, rows, describedColumns(by, {
    objects: result.samples_only && { title: "samples" },
    interval: {
      value: "bytes_low",
      format: (low, row) => `${asBytes(low)} – ${asBytes(row.bytes_high)}`,
    },
    share: { value: row => row.bytes / total, format: asPercent },
  }), isInGraph && (row => search(searchFor(row, by))));
}

/** @type {function(d3.Selection, object): void} */
export function showLive(main, result) {
  const { kind, collection } = result.as_of, estimate = result.estimate && !result.counted;
  const about = estimate ? ", estimated" : "";
  main.append("h1").text(`What is alive after collection ${withCommas(collection)}`);
  addHeadlines(main, [
    [`objects${about}`, result.live_objects, withCommas],
    [`bytes${about}`, result.live_bytes, asBytes],
    ["95% interval", estimate ? result.live_bytes_low : null,
      low => `${asBytes(low)} – ${asBytes(result.live_bytes_high)}`],
    ["types", result.types.length, withCommas],
    ["strategy", result.strategy, String],
  ]);
  addRemarks(main, "warning", [
    ...result.warnings,
    result.samples_only && "These samples have no weights, so the figures count samples, not the heap.",
    kind === "collection" && "That is not known to be a full collection, so old garbage counts too.",
  ].filter(Boolean));
  if (!result.types.some(row => row.bytes > 0)) return;

  const meaning = result.stacks
    ? "Width is live bytes. Calls run downwards, and end in the type that was allocated, in a rounded box."
    : `Width is live bytes, by ${result.by}. This result has no call stacks.`;
  const search = addFlameGraph(addSection(main, "Flame graph", `${meaning} Click a box to zoom in, or ` +
    "reach it with the arrow keys and press Enter. Escape or a box above zooms out."), stacksOf(result));
  for (const by of new Set([result.by, "type"])) addLiveTable(main, result, by, search);
}
