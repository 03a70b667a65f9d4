// The menus that change the collector, the nursery and the profiler. A choice is a setting that wins
// over the scenario's own, as `--set` does.

export const NO_CHOICES = { collector: "", nursery: "", profiler: "" };

const COLLECTORS = {
  sliding: ["generational, compacts if it pays", "gc.collector=sliding gc.compact=auto vm.background=0"],
  compacting: ["mark and compact", "gc.collector=sliding gc.compact=always vm.background=0"],
  sweeping: ["mark and sweep", "gc.collector=sliding gc.compact=never vm.background=0"],
  copying: ["copying", "gc.collector=copying vm.background=0"],
  background: ["background marking", "gc.collector=sliding vm.background=1"],
};
const NURSERIES = ["1 KiB", "2 KiB", "4 KiB", "16 KiB", "64 KiB", "256 KiB", "1 MiB", "4 MiB"];

/** @type {function(object): {settings: string, strategy: string}} as the engine takes them */
export const asRequest = ({ collector, nursery, profiler }) => ({
  settings: `${collector && COLLECTORS[collector][1]} ${nursery && `gc.gen0=${nursery}`}`,
  strategy: profiler || "none",
});

/**
 * @param {d3.Selection} parent
 * @param {{name: string, summary: string}[]} strategies
 * @param {function(object): void} changed is given all the choices
 * @returns {function(object): object} shows these choices, and returns those that the menus have
 */
export function addChoices(parent, strategies, changed) {
  const menus = [
    ["collector", "as written", Object.entries(COLLECTORS).map(([key, [title]]) => [key, title])],
    ["nursery", "as written", NURSERIES.map(size => [size.replace(" ", ""), size])],
    ["profiler", "none added", strategies.map(({ name, summary }) => [name, name, summary])],
  ].map(([key, usual, options]) => ({ key, options: [["", usual], ...options] }));
  const selects = parent.selectAll("label").data(menus).join("label").text(menu => menu.key)
    .append("select").attr("id", menu => menu.key).on("change", () => changed(read()));
  selects.selectAll("option").data(menu => menu.options).join("option")
    .attr("value", option => option[0]).text(option => option[1]).attr("title", option => option[2]);
  const read = () => Object.fromEntries(selects.nodes().map(select => [select.id, select.value]));
  return choices => {
    selects.property("value", ({ key, options }) =>
      options.some(([value]) => value === choices[key]) ? choices[key] : "");
    return read();
  };
}
