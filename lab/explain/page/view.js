// What every part of the stepper is drawn from. A part is a function of the view alone, so any step
// can follow any other.

/**
 * @typedef {object} View
 * @property {object} step one of the result's `steps`
 * @property {number} stage what the step shows, as one of STAGE
 * @property {?number} followed an object's id
 * @property {number} duration of the change to this view, in milliseconds
 */

// The pictures that a step can show. Each has all that the ones before it have found out.
export const STAGE = {
  line: 0, heap: 1, roots: 2, marks: 3, plan: 4, relocations: 5, copies: 6, outcome: 7, afterwards: 8,
};

// The heap before is drawn in the upper row, and the heap after in the lower.
export const ROW = { upper: 88, lower: 228, height: 46, whole: 362, upperAlone: 164 };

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

/** @type {function(object, string): boolean} whether a collection passes over this generation */
export const isLeftOut = (result, generation) => Boolean(result.collection) &&
  !result.generations.some(each => each.collected && each.name === generation);

/** @type {function(View): boolean} whether the step stops before all survivors have been found */
export const isPartway = ({ step }) => step.up_to !== undefined;

/** @type {function(Figure, View): boolean} whether the collector knows by now that it survives */
export const isReached = (figure, view) => view.stage >= STAGE.marks && figure.fate !== "died" &&
  (!isPartway(view) || Boolean(figure.reached) && figure.reached.order <= view.step.up_to);

/** @type {function(Figure, View): boolean} whether it is drawn in the lower row */
export const hasArrived = (figure, view) => Boolean(figure.to) &&
  (view.stage >= STAGE.outcome || view.stage === STAGE.copies && figure.fate !== "older" &&
    isReached(figure, view));
