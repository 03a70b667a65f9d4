// The order of a run. A place is {lines: N}, once N lines have run, or {collection: K}. The collections
// that a line causes come before that line's own place, and the run's last ones after every line.
// Places are worked out from the result on show, so a run of any length needs no list of them.

/** @type {function(object): object} */
export const placeOf = result =>
  result.line ? { lines: result.line.run } : { collection: result.collection.index };

/** @type {function(object, object): number} the line that a collection comes in, counted as it runs */
export const runOfCollection = (collection, outline) =>
  collection.line ? collection.line.run : outline.lines_run + 1;

/** @type {function(object): number} how many collections have ended, by the end of this result */
export const collectionsEnded = result => result.line ? result.line.collections : result.collection.index;

/** @type {function(object, object): number} */
export const linesEnded = (result, outline) =>
  result.line ? result.line.run : runOfCollection(result.collection, outline) - 1;

/** @type {function(object, object, number): ?object} the neighbour in that direction, if there is one */
export function neighbourOf(result, outline, direction) {
  const lines = linesEnded(result, outline), ended = collectionsEnded(result);
  const listed = index => result.collections.find(each => each.index === index);
  if (direction > 0) {
    const next = listed(ended + 1);
    if (next && runOfCollection(next, outline) === lines + 1) return { collection: next.index };
    return lines < outline.lines_run ? { lines: lines + 1 } : null;
  }
  const run = result.line ? lines : lines + 1, previous = listed(result.line ? ended : ended - 1);
  if (previous && runOfCollection(previous, outline) === run) return { collection: previous.index };
  return run > 0 ? { lines: run - 1 } : null;
}
