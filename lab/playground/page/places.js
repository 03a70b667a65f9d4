// The order of a run. A place is {lines: N}, once N lines have run, or {collection: K}. The collections
// that a line causes come before that line's own place, and the run's last ones after every line.
// Places are worked out from the result on show, so a run of any length needs no list of them.

/** @type {function(object): object} */
export const placeOf = result =>
  result.line ? { lines: result.line.run } : { collection: result.collection.index };

/** @type {function(object, object): number} the line that a collection comes in, counted as it runs */
export const runOfCollection = (collection, outline) =>
  collection.line ? collection.line.run : outline.lines_run + 1;

/** @type {function(object, object): number} */
export const linesEnded = (result, outline) =>
  result.line ? result.line.run : runOfCollection(result.collection, outline) - 1;

/**
 * Their numbers do not give their order: a background collection has its number when it begins, and
 * is listed when its marking ends.
 * @type {function(object, object): {earlier: ?object, later: ?object}}
 */
export function collectionsBeside({ line, collection, collections }, outline) {
  const at = line ? collections.filter(each => runOfCollection(each, outline) <= line.run).length
    : collections.findIndex(each => each.index === collection.index);
  return { earlier: collections[at - 1], later: collections[line ? at : at + 1] };
}

/** @type {function(object, object, number): ?object} the neighbour in that direction, if there is one */
export function neighbourOf(result, outline, direction) {
  const lines = linesEnded(result, outline), { earlier, later } = collectionsBeside(result, outline);
  if (direction > 0) {
    if (later && runOfCollection(later, outline) === lines + 1) return { collection: later.index };
    return lines < outline.lines_run ? { lines: lines + 1 } : null;
  }
  const run = result.line ? lines : lines + 1;
  if (earlier && runOfCollection(earlier, outline) === run) return { collection: earlier.index };
  return run > 0 ? { lines: run - 1 } : null;
}

/** @type {function(object, number): object} where this line, or the last above it, has first run */
export const placeOfLine = ({ first_runs: runs }, line) =>
  ({ lines: runs.slice(0, line).filter(Boolean).pop() || 0 });

/**
 * @typedef {object} Horizon how much of the run may be shown: all before the first open question
 * @property {number} lines
 * @property {boolean} isEnd whether that is the whole run
 * @property {function(?object): boolean} allows takes a place
 */

/** @type {function(object, ?object): Horizon} */
export function horizonOf(outline, question) {
  if (!question) return { lines: outline.lines_run, isEnd: true, allows: Boolean };
  const lines = question.asked_run;
  const past = new Set(
    outline.collections.filter(each => runOfCollection(each, outline) <= lines).map(each => each.index));
  const allows = place => Boolean(place) && (place.lines <= lines || past.has(place.collection));
  return { lines, isEnd: false, allows };
}
