// What every part of the stepper is drawn from. A part is a function of the view alone, so any step
// can follow any other.

/**
 * @typedef {object} View
 * @property {number} step
 * @property {?number} followed an object's id
 * @property {number} duration of the change to this view, in milliseconds
 */

// The heap before is drawn in the upper row, and the heap after in the lower.
export const ROW = { upper: 88, lower: 228, height: 46, whole: 362 };

/**
 * @param {d3.Selection} selection
 * @param {View} view
 * @returns {d3.Selection|d3.Transition}
 */
export function animated(selection, view) {
  selection.interrupt();
  return view.duration ? selection.transition().duration(view.duration) : selection;
}

/** @type {function({x: number, width: number}): number} */
export const middleOf = span => span.x + span.width / 2;

/** @type {function(object, string): boolean} */
export const isCollected = (result, generation) =>
  result.generations.some(each => each.collected && each.name === generation);
