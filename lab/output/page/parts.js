// The pieces of prose that every page is made of.

const REMARKS_AT_FIRST = 4;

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
  const all = [...new Set(sentences)], rest = all.slice(REMARKS_AT_FIRST);
  const add = (place, sentence) => place.append("p").attr("class", kind).text(sentence);
  all.slice(0, REMARKS_AT_FIRST).forEach(sentence => add(parent, sentence));
  if (rest.length === 0) return;
  const more = parent.append("details");
  more.append("summary").text(`${rest.length} more`);
  rest.forEach(sentence => add(more, sentence));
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
