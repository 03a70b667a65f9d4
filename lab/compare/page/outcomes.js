// What `compare` and `sweep` both say of a strategy's run.
import { asBytes, asCount, asRatio, isKnown } from "../../output/page/format.js";
import { describedColumns } from "../../output/page/table.js";

/** @type {function(object): ?number} */
export const cpuRatio = outcome => outcome.time ? outcome.time.ratio : null;

/** @type {function(object): boolean} whether its costs are those of a whole run */
export const ranToTheEnd = outcome =>
  outcome.verdict !== "n/a" && !isKnown(outcome.stopped_after_objects);

/** @type {function(?number): string} what follows a sum of which this is a part */
const plusIfUnknown = part => isKnown(part) ? "" : "+";

/** @type {function(object): string[]} */
export const troublesOf = outcome => [
  outcome.note,
  outcome.misuse,
  outcome.unimplemented && `it called what the host lacks: ${outcome.unimplemented}`,
  !isKnown(outcome.entries_touched) &&
    "the work inside an unmodified binary is not counted, so a figure with + is too low.",
].filter(Boolean).map(trouble => `${outcome.name}: ${trouble}`);

/** @type {function(object): string} */
export const describeCosts = outcome =>
  `${outcome.name}: ${asBytes(outcome.memory_peak_bytes)} at the peak, ` +
  `${asCount(outcome.work)} of work`;

/** @type {function(): Column[]} */
export const outcomeColumns = () => describedColumns("results", {
  verdict: {
    value: row => isKnown(row.stopped_after_objects) ? `${row.verdict}, stopped` : row.verdict,
  },
  interval: {
    value: row => row.verdict === "estimate" ? row.live_bytes_low : null,
    format: (low, row) => `${asBytes(low)} – ${asBytes(row.live_bytes_high)}`,
  },
  "memory_peak_bytes": {
    format: (bytes, row) => asBytes(bytes) + plusIfUnknown(row.profiler_peak_bytes),
  },
  work: { format: (work, row) => asCount(work) + plusIfUnknown(row.entries_touched) },
  ratio: {
    value: cpuRatio,
    format: (ratio, { time }) => asRatio(ratio) +
      (isKnown(time.ratio_low) ? ` (${time.ratio_low.toFixed(2)} – ${time.ratio_high.toFixed(2)})` : ""),
  },
});
