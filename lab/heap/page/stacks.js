// The tree behind a flame graph, and searching it.

/**
 * @typedef {object} Stack
 * @property {string[]} frames outermost first
 * @property {string} leaf
 * @property {string[]} rows the tables' rows that count it, each as "type:NAME" or the like
 * @property {number} bytes
 * @property {number} objects
 */

/**
 * @typedef {object} Found
 * @property {Set<d3.HierarchyNode>} all
 * @property {d3.HierarchyNode[]} outermost those inside no other match, so no byte is in two
 */

/**
 * @param {Stack[]} stacks
 * @returns {d3.HierarchyNode} in which each node's figures include its children's
 */
export function mergeStacks(stacks) {
  const newNode = (name, isLeaf) => ({ name, isLeaf, rows: [], bytes: 0, objects: 0, below: new Map() });
  const root = newNode("all", false);
  for (const { frames, leaf, rows, bytes, objects } of stacks) {
    const path = [root];
    [...frames, leaf].forEach((name, depth) => {
      const isLeaf = depth === frames.length, key = `${isLeaf} ${name}`, { below } = path[depth];
      if (!below.has(key)) below.set(key, newNode(name, isLeaf));
      path.push(below.get(key));
    });
    path[path.length - 1].rows = rows;
    for (const node of path) {
      node.bytes += bytes;
      node.objects += objects;
    }
  }
  return d3.hierarchy(root, node => [...node.below.values()])
    .sum(node => node.isLeaf ? node.bytes : 0).sort((a, b) => b.value - a.value);
}

/**
 * @param {d3.HierarchyNode} root
 * @param {string} text part of a name, in either letter case, or one of a stack's `rows`
 * @returns {Found}
 */
export function findFrames(root, text) {
  const part = text.trim().toLowerCase(), all = new Set(), outermost = [], covered = new Set();
  root.eachBefore(node => {
    const { name, rows } = node.data, isInside = covered.has(node.parent);
    const matches = part && node !== root && (name.toLowerCase().includes(part) || rows.includes(text));
    if (matches) all.add(node);
    if (matches && !isInside) outermost.push(node);
    if (matches || isInside) covered.add(node);
  });
  return { all, outermost };
}
