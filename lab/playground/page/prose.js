// A lesson's own words. They become text and <code> elements, and never markup.

/** @type {function(d3.Selection, string): d3.Selection} what lies between backticks is code */
export function addProse(element, text) {
  text.split("`").forEach((piece, index) => element.append(index % 2 ? "code" : "span").text(piece));
  return element;
}

/** @type {function(d3.Selection, string): void} one that is indented keeps its shape */
export function addParagraphs(parent, text) {
  for (const paragraph of text.split(/\n(?: *\n)+/).filter(each => each.trim()))
    addProse(parent.append(/^ {2}/.test(paragraph) ? "pre" : "p"), paragraph);
}

/** @type {function(Scenario): {title: string, introduction: string}} from the opening comment */
export function openingOf({ name, text }) {
  const [title, ...rest] = /^(--.*\n)*/.exec(text)[0].split("\n").map(line => line.replace(/^-+ ?/, ""));
  return { title: title.trim().slice(0, 80) || name, introduction: rest.join("\n") };
}
