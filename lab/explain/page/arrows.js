// Roots and references. An arrow ends at the address that it holds, so between relocation and
// compaction it points at a place where its object has yet to arrive.
import { LETTER_WIDTH } from "../../output/page/chart.js";
import { STEP } from "./steps.js";
import { ROW, animated, middleOf } from "./view.js";

const MOST_ARROWS = 80; // past this, only the followed object's are drawn
const ROOT_REACH = 50;

/** @type {function(Figure, boolean): {x: number, y: number, out: number}} `out` leads away */
const anchorOf = (figure, isLower) => isLower
  ? { x: middleOf(figure.to), y: ROW.lower + ROW.height, out: 1 }
  : { x: middleOf(figure.from), y: ROW.upper, out: -1 };

/** @type {function({holder: Figure, target: Figure}, number): string} always one cubic curve */
function referencePath({ holder, target }, step) {
  const survives = holder.to && target.to;
  const from = anchorOf(holder, survives && step >= STEP.compact);
  const to = anchorOf(target, survives && step >= STEP.compact);
  if (survives && step === STEP.relocate && target.fate === "moved") {
    const top = ROW.upper + ROW.height, x = middleOf(target.to);
    return `M${from.x},${top}C${from.x},${top + 40} ${x},${ROW.lower - 40} ${x},${ROW.lower}`;
  }
  if (holder.to && !target.to && step >= STEP.compact) {
    const bottom = ROW.upper + ROW.height, x = middleOf(holder.to);
    return `M${x},${ROW.lower}C${x},${ROW.lower - 50} ${to.x},${bottom + 50} ${to.x},${bottom}`;
  }
  const aside = (to.x < from.x ? -1 : 1) * Math.min(9, target.from.width / 4, holder.from.width / 4);
  const y = from.y + from.out * Math.min(44, 22 + Math.abs(to.x - from.x) / 12);
  const [start, end] = [from.x + aside, to.x - aside];
  return `M${start},${from.y}C${start},${y} ${end},${y} ${end},${to.y}`;
}

/** @type {function(d3.Selection, Map<number, Figure>): function(View): void} */
function addReferences(svg, byId) {
  const layer = svg.append("g");
  const links = [...byId.values()].flatMap(holder => holder.references.map(({ slot, to }) =>
    ({ key: `${holder.id} ${slot}`, holder, target: byId.get(to) }))).filter(link => link.target);
  const former = svg.append("g").selectAll("path").data(links.length > MOST_ARROWS ? [] : links)
    .join("path").attr("class", "reference former").attr("d", link => referencePath(link, STEP.why));
  return view => {
    const { step, followed } = view;
    former.classed("absent", link => step < STEP.compact || !(link.holder.to && link.target.to));
    const isFollowed = link => link.holder.id === followed || link.target.id === followed;
    const isPath = ({ holder, target }) => target.reached && target.reached.from === holder.id;
    const paths = layer.selectAll("path")
      .data(links.length > MOST_ARROWS ? links.filter(isFollowed) : links, link => link.key)
      .join(added => added.append("path").attr("d", link => referencePath(link, step)))
      .attr("class", "reference").classed("followed", isFollowed)
      .classed("stale", link => step >= STEP.mark && !link.holder.to)
      .classed("dangling", link => step >= STEP.mark && link.holder.to && !link.target.to)
      .classed("active", link => step === STEP.mark ? isPath(link)
        : step === STEP.relocate && link.holder.to && link.target.fate === "moved");
    animated(paths, view).attr("d", link => referencePath(link, step));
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
    const { step } = view;
    const anchor = ({ figure, isCleared }) => anchorOf(figure, figure.to && !isCleared &&
      step >= (figure.fate === "moved" ? STEP.relocate : STEP.compact));
    groups.classed("absent", step < STEP.roots)
      .classed("cleared", root => root.isCleared && step >= STEP.mark);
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
