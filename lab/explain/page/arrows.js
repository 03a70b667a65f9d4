// Roots and references. An arrow ends at the address that it holds, so between relocation and
// compaction it points at a place where its object has yet to arrive.
import { LETTER_WIDTH } from "../../output/page/chart.js";
import { ROW, STAGE, animated, hasArrived, isPartway, isReached, middleOf } from "./view.js";

const MOST_ARROWS = 80; // past this, only the followed object's are drawn
const ROOT_REACH = 50;

/** @type {function(Figure, boolean): {x: number, y: number, out: number}} `out` leads away */
const anchorOf = (figure, isLower) => isLower
  ? { x: middleOf(figure.to), y: ROW.lower + ROW.height, out: 1 }
  : { x: middleOf(figure.from), y: ROW.upper, out: -1 };

/** @type {function(Figure, boolean, Figure, boolean): string} always one cubic curve */
function curveBetween(holder, startsLower, target, endsLower) {
  const from = anchorOf(holder, startsLower), to = anchorOf(target, endsLower);
  if (startsLower !== endsLower) {
    const [start, end] = [from, to].map(({ y, out }) => y - out * ROW.height), bend = 45 * from.out;
    return `M${from.x},${start}C${from.x},${start - bend} ${to.x},${end + bend} ${to.x},${end}`;
  }
  const aside = (to.x < from.x ? -1 : 1) * Math.min(9, target.from.width / 4, holder.from.width / 4);
  const y = from.y + from.out * Math.min(44, 22 + Math.abs(to.x - from.x) / 12);
  const [start, end] = [from.x + aside, to.x - aside];
  return `M${start},${from.y}C${start},${y} ${end},${y} ${end},${to.y}`;
}

/** @type {function({holder: Figure, target: Figure}, View): boolean} it holds the new address */
function isRewritten({ holder, target }, view) {
  const { stage, step } = view;
  if (!holder.to || !target.to) return false;
  if (stage === STAGE.relocations) return target.fate === "moved";
  if (stage !== STAGE.copies) return stage >= STAGE.outcome;
  const order = holder.reached ? holder.reached.order : 0;
  return hasArrived(target, view) && (step.scanned === undefined || order <= step.scanned);
}

/** @type {function({holder: Figure, target: Figure}, View): string} */
const referencePath = (link, view) =>
  curveBetween(link.holder, hasArrived(link.holder, view), link.target, isRewritten(link, view));

/** @type {function(d3.Selection, Map<number, Figure>): function(View): void} */
function addReferences(svg, byId) {
  const layer = svg.append("g");
  const links = [...byId.values()].flatMap(holder => holder.references.map(({ to }, index) =>
    ({ key: `${holder.id} ${index}`, holder, target: byId.get(to) }))).filter(link => link.target);
  const former = svg.append("g").selectAll("path")
    .data(links.filter(link => links.length <= MOST_ARROWS && link.holder.to && link.target.to))
    .join("path").attr("class", "reference former")
    .attr("d", ({ holder, target }) => curveBetween(holder, false, target, false));
  return view => {
    const { stage, followed } = view, deadAreKnown = stage >= STAGE.marks && !isPartway(view);
    former.classed("absent", link => !hasArrived(link.holder, view));
    const isFollowed = link => link.holder.id === followed || link.target.id === followed;
    const isPath = ({ holder, target }) =>
      isReached(target, view) && target.reached && target.reached.from === holder.id;
    const paths = layer.selectAll("path")
      .data(links.length > MOST_ARROWS ? links.filter(isFollowed) : links, link => link.key)
      .join(added => added.append("path").attr("d", link => referencePath(link, view)))
      .attr("class", "reference").classed("followed", isFollowed)
      .classed("stale", link => deadAreKnown && !link.holder.to)
      .classed("dangling", link => deadAreKnown && link.holder.to && !link.target.to)
      .classed("active", link => stage === STAGE.marks || stage === STAGE.copies ? isPath(link)
        : stage === STAGE.relocations && isRewritten(link, view));
    animated(paths, view).attr("d", link => referencePath(link, view));
  };
}

/** @type {function(d3.Selection, object[], Map<number, Figure>): function(View): void} */
function addRoots(svg, roots, byId) {
  const held = d3.nest().key(root => root.object).entries(roots.filter(root => byId.has(root.object)))
    .map(({ values }) => ({
      figure: byId.get(values[0].object),
      text: [...new Set(values.map(root => root.kind))].join(" + "),
      isWeak: values.every(root => root.kind.includes("weak") || root.kind === "dependent"),
      isCleared: values.every(root => root.cleared),
    }));
  const groups = svg.append("g").selectAll("g").data(held).join("g").attr("class", "root")
    .classed("weak", root => root.isWeak);
  const pillWidth = root => root.text.length * LETTER_WIDTH * 0.9 + 14;
  const fits = root => held.every(other => other === root || ["from", "to"].every(side =>
    !root.figure[side] || !other.figure[side] ||
    Math.abs(middleOf(root.figure[side]) - middleOf(other.figure[side])) >
      (pillWidth(root) + pillWidth(other)) / 2));
  groups.append("title").text(root => `${root.text} root`);
  const stems = groups.append("path");
  groups.append("circle").attr("r", 4);
  const named = groups.filter(fits).append("g").attr("transform", root => {
    const [left, right] = d3.extent([root.figure.from, root.figure.to].filter(Boolean), middleOf);
    const half = pillWidth(root) / 2 + 4, end = svg.node().viewBox.baseVal.width;
    return `translate(${Math.max(0, half - left) - Math.max(0, right + half - end)},0)`;
  });
  named.append("rect").attr("x", root => -pillWidth(root) / 2).attr("width", pillWidth)
    .attr("y", -10).attr("height", 20).attr("rx", 10);
  named.append("text").attr("y", 4).text(root => root.text);

  return view => {
    const { stage } = view;
    const anchor = ({ figure, isCleared }) => anchorOf(figure, !isCleared &&
      (hasArrived(figure, view) || stage === STAGE.relocations && figure.fate === "moved"));
    groups.classed("waiting", stage === STAGE.heap)
      .classed("cleared", root => root.isCleared && stage >= STAGE.marks && !isPartway(view));
    animated(groups, view).attr("transform", root => {
      const { x, y, out } = anchor(root);
      return `translate(${x},${y + out * ROOT_REACH})`;
    });
    animated(stems, view).attr("d", root => `M0,0V${-anchor(root).out * ROOT_REACH}`);
  };
}

/** @type {function(d3.Selection, object, Figure[]): Array<function(View): void>} */
export function addArrows(svg, result, figures) {
  const byId = new Map(figures.map(figure => [figure.id, figure]));
  return [addReferences(svg, byId), addRoots(svg, result.roots, byId)];
}
