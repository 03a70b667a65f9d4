// The objects on the strip. Each survivor slides from the upper row to the lower, and leaves an
// outline where it was.
import { LETTER_WIDTH } from "../../output/page/chart.js";
import { asBytes, fitted } from "../../output/page/format.js";
import { ROW, STAGE, animated, hasArrived, isPartway, isReached, middleOf } from "./view.js";

const TAG_WIDTH = 20;
const SAMPLE_WIDTH = 9; // in a large heap, where an object is a dot on its region
const PIN = "M-4,-9h8l-1.5,5l3.5,4h-5l-1,7l-1,-7h-5l3.5,-4z";

/**
 * @typedef {object} Figure an object of the result, and where it is drawn
 * @property {{x: number, width: number}} from
 * @property {?{x: number, width: number}} to null if it dies
 * @property {number} [tag] in its header
 * @property {boolean} isNew whether the line that has just run allocated it
 */

/** @type {function(object, Layout): Figure[]} */
export function figuresOf(result, layout) {
  const tagger = result.strategies.find(strategy => strategy.kind === "tag");
  const tags = new Map(tagger ? tagger.before.entries.map(entry => [entry.object, entry.id]) : []);
  const spanOf = (place, extent) => {
    const span = place && layout.span(place.address, extent);
    if (!span || result.complete) return span && { x: span.x, width: Math.max(span.width, 4) };
    return { x: middleOf(span) - SAMPLE_WIDTH / 2, width: SAMPLE_WIDTH };
  };
  return result.objects.map(object => ({
    ...object,
    from: spanOf(object.before, object.extent),
    to: spanOf(object.after, object.extent),
    tag: tags.get(object.id),
    isNew: Boolean(result.line && object.birth) && object.birth.run === result.line.run,
  })).filter(figure => figure.from);
}

/** @type {function(Figure, View): string} */
export function lookOf(figure, view) {
  if (figure.fate === "older") return "older";
  if (isReached(figure, view)) return figure.fate === "pinned" ? "pinned" : "marked";
  if (view.stage >= STAGE.marks && !isPartway(view)) return "dead";
  return figure.color || (figure.isNew ? "new" : "unmarked");
}

/** @type {function(Figure): number} its width in the row where it is narrower */
const leastWidth = ({ from, to }) => Math.min(from.width, (to || from).width);

/** @type {function(Figure): number} */
const tagWidth = figure => figure.tag < 1000 && leastWidth(figure) >= 68 ? TAG_WIDTH : 0;

/** @type {function(Figure, number): string} an unnamed object's number says more than its type */
const nameWithin = ({ name, label, id }, room) =>
  fitted(name || label.length <= room ? label : `#${id}`, room);

/** @type {function(d3.Selection): void} a narrow box has its name on end, and nothing else */
function addNames(groups) {
  const room = figure => (leastWidth(figure) - tagWidth(figure) - 8) / LETTER_WIDTH;
  const isWide = figure => room(figure) >= Math.min(figure.label.length, 5);
  const wide = groups.filter(isWide), tagged = groups.filter(tagWidth);
  wide.append("text").attr("class", "name").attr("x", figure => tagWidth(figure) + 6).attr("y", 20)
    .text(figure => nameWithin(figure, room(figure)));
  wide.append("text").attr("class", "type").attr("x", figure => tagWidth(figure) + 6).attr("y", 37)
    .text(figure => [`${figure.type}, ${asBytes(figure.size)}`, asBytes(figure.size)]
      .find(text => text.length <= room(figure) * 1.15));
  groups.filter(figure => !isWide(figure) && leastWidth(figure) >= 12).append("text")
    .attr("class", "name on-end").text(figure => nameWithin(figure, 6))
    .attr("transform", figure => `translate(${leastWidth(figure) / 2 + 4},${ROW.height - 3})rotate(-90)`);
  tagged.append("rect").attr("class", "tag").attr("x", 2).attr("y", 2).attr("rx", 3)
    .attr("width", TAG_WIDTH - 1).attr("height", ROW.height - 4);
  tagged.append("text").attr("class", "tag").attr("x", TAG_WIDTH / 2 + 1.5).attr("y", 27)
    .classed("long", figure => figure.tag >= 100).text(figure => figure.tag);
}

/** @type {function(d3.Selection, Figure[], string, number): d3.Selection} */
function addOutlines(svg, figures, side, y) {
  const outlines = svg.append("g").selectAll("g").data(figures.filter(figure => figure.to)).join("g")
    .attr("class", "outline").attr("transform", figure => `translate(${figure[side].x},${y})`);
  outlines.append("rect").attr("rx", 4)
    .attr("width", figure => figure[side].width).attr("height", ROW.height);
  outlines.append("text").attr("x", figure => figure[side].width / 2).attr("y", 27)
    .text(figure => nameWithin(figure, (figure[side].width - 6) / LETTER_WIDTH));
  return outlines;
}

/** @type {function(d3.Selection, Figure[], function(number): void): function(View): void} */
export function addObjects(svg, figures, follow) {
  const vacated = addOutlines(svg, figures, "from", ROW.upper);
  const planned = addOutlines(svg, figures, "to", ROW.lower);
  const groups = svg.append("g").selectAll("g").data(figures).join("g")
    .attr("data-id", figure => figure.id).on("click", figure => follow(figure.id));
  groups.append("title")
    .text(figure => `${figure.label}: ${figure.type}, ${asBytes(figure.size)}`);
  const boxes = groups.append("rect").attr("class", "box").attr("rx", 4).attr("height", ROW.height);
  addNames(groups);
  groups.filter(figure => figure.fate === "pinned").append("path").attr("class", "pin").attr("d", PIN)
    .attr("transform", figure => `translate(${Math.max(leastWidth(figure) - 12, 2)},3)rotate(25)scale(1.3)`);
  const reached = groups.filter(figure => figure.reached && leastWidth(figure) >= 18);
  const badges = reached.append("g").attr("transform", `translate(11,${ROW.height + 2})`);
  badges.append("circle").attr("class", "order").attr("r", 10);
  badges.append("text").attr("class", "order").attr("y", 4).text(figure => figure.reached.order);
  const lastOrder = d3.max(figures, figure => figure.reached ? figure.reached.order : 0) + 1;

  return view => {
    const { stage } = view, spanOf = figure => hasArrived(figure, view) ? figure.to : figure.from;
    const isSearching = stage === STAGE.marks || stage === STAGE.copies;
    const turn = figure => (figure.reached ? figure.reached.order - 1 : lastOrder) / lastOrder;
    const wait = figure => isSearching && !isPartway(view) ? 2 * view.duration * turn(figure) : 0;
    vacated.classed("absent", figure => !hasArrived(figure, view));
    planned.classed("absent", stage !== STAGE.plan && stage !== STAGE.relocations);
    badges.classed("absent", figure => !isSearching || !isReached(figure, view));
    groups.attr("class", figure => `object ${lookOf(figure, view)}`)
      .classed("followed", figure => figure.id === view.followed)
      .style("--wait", figure => `${wait(figure)}ms`);
    animated(groups, view).attr("transform",
      figure => `translate(${spanOf(figure).x},${hasArrived(figure, view) ? ROW.lower : ROW.upper})`);
    animated(boxes, view).attr("width", figure => spanOf(figure).width);
  };
}
