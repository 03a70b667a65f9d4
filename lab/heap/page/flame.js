// A flame graph, outermost frame on top. A box's width is its share of the box that is zoomed to.
import { CHART_WIDTH, LETTER_WIDTH } from "../../output/page/chart.js";
import { asBytes, asPercent, counted, fitted } from "../../output/page/format.js";

const FLAME_ROW = 26;
const NARROWEST_BOX = 1;

/**
 * @param {{frames: string[], leaf: string, bytes: number, objects: number}[]} stacks
 * @returns {d3.HierarchyNode} in which each node's figures include its children's
 */
function mergeStacks(stacks) {
  const newNode = (name, isLeaf) => ({ name, isLeaf, bytes: 0, objects: 0, below: new Map() });
  const root = newNode("all", false);
  for (const { frames, leaf, bytes, objects } of stacks) {
    const path = [root];
    [...frames, leaf].forEach((name, depth) => {
      const isLeaf = depth === frames.length, key = `${isLeaf} ${name}`, { below } = path[depth];
      if (!below.has(key)) below.set(key, newNode(name, isLeaf));
      path.push(below.get(key));
    });
    for (const node of path) {
      node.bytes += bytes;
      node.objects += objects;
    }
  }
  return d3.hierarchy(root, node => [...node.below.values()])
    .sum(node => node.isLeaf ? node.bytes : 0).sort((a, b) => b.value - a.value);
}

/**
 * @param {d3.Selection} parent
 * @param {{frames: string[], leaf: string, bytes: number, objects: number}[]} stacks
 * @returns {void}
 */
export function addFlameGraph(parent, stacks) {
  const root = d3.partition()(mergeStacks(stacks));
  const readout = parent.append("p").attr("class", "readout");
  const svg = parent.append("svg").attr("class", "flame");
  const describe = ({ data }) => `${data.name}: ${asBytes(data.bytes)} in ` +
    `${counted(data.objects, "object")}, ${asPercent(data.bytes / root.value)}`;

  const zoomTo = focus => {
    const x = d3.scaleLinear().domain([focus.x0, focus.x1]).range([0, CHART_WIDTH]).clamp(true);
    const width = node => x(node.x1) - x(node.x0);
    const nodes = root.descendants().filter(node => width(node) >= NARROWEST_BOX);
    svg.attr("viewBox", [0, 0, CHART_WIDTH, FLAME_ROW * (1 + d3.max(nodes, node => node.depth))]);
    const boxes = svg.text("").selectAll("g").data(nodes).join("g")
      .classed("leaf", node => node.data.isLeaf).classed("above", node => node.depth < focus.depth)
      .attr("transform", node => `translate(${x(node.x0)},${node.depth * FLAME_ROW})`)
      .attr("tabindex", node => width(node) > 20 ? 0 : null)
      .on("click", zoomTo).on("keydown", node => d3.event.key === "Enter" && zoomTo(node))
      .on("mouseenter focus", node => readout.text(describe(node)));
    boxes.append("title").text(describe);
    boxes.append("rect").attr("width", width).attr("height", FLAME_ROW)
      .attr("rx", node => node.data.isLeaf ? 10 : 2);
    boxes.append("text").attr("x", 8).attr("y", 17.5)
      .text(node => fitted(node.data.name, (width(node) - 14) / LETTER_WIDTH));
    boxes.filter(node => width(node) > (node.data.name.length + 14) * LETTER_WIDTH).append("text")
      .attr("class", "amount").attr("x", node => width(node) - 8).attr("y", 17.5)
      .text(node => asBytes(node.data.bytes));
    readout.text(describe(focus));
  };
  zoomTo(root);
}
