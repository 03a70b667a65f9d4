// The pieces of prose that every page is made of.

/**
 * @param {d3.Selection} parent
 * @param {string} title
 * @param {string} [hint] how to read what follows
 * @returns {d3.Selection}
 */
export function addSection(parent, title, hint) {
  const section = parent.append("section");
  section.append("h2").text(title);
  if (hint) section.append("p").attr("class", "hint").text(hint);
  return section;
}

/**
 * @param {d3.Selection} parent
 * @param {Array<[string, ?number, function(number): string]>} figures the null ones are left out
 * @returns {void}
 */
export function addHeadlines(parent, figures) {
  const items = parent.append("dl").attr("class", "headlines").selectAll("div")
    .data(figures.filter(figure => figure[1] !== null)).join("div");
  items.append("dt").text(([title]) => title);
  items.append("dd").text(([, value, format]) => format(value));
}

/**
 * @param {d3.Selection} parent
 * @param {"finding"|"warning"} kind
 * @param {string[]} sentences
 * @returns {void}
 */
export function addRemarks(parent, kind, sentences) {
  for (const sentence of new Set(sentences))
    parent.append("p").attr("class", kind).text(sentence);
}

/**
 * @param {d3.Selection} parent
 * @param {string} title
 * @param {string[]} choices
 * @param {function(number): void} choose is given the index
 * @returns {d3.Selection} the label, which holds the menu
 */
export function addMenu(parent, title, choices, choose) {
  const label = parent.append("label").text(title);
  const menu = label.append("select").on("change", () => choose(menu.property("selectedIndex")));
  menu.selectAll("option").data(choices).join("option").text(choice => choice);
  return label;
}
