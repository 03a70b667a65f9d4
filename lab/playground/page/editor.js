// The editor, with the line that is running and the line that failed. Tab moves on to the next control,
// so that the keyboard is never trapped; lines are indented as they are typed.
/* global CodeMirror */
import { MOST_SCENARIO_BYTES } from "./files.js";

/** @type {function(object): void} the opening comment is shown above the editor, so it starts folded */
function foldOpening(editor) {
  let last = 0;
  while (/^--/.test(editor.getLine(last + 1) || "")) last++;
  if (last === 0 || !/^--/.test(editor.getLine(0))) return;
  const dots = d3.create("span").attr("class", "folded").text("…").on("click", () => fold.clear());
  const fold = editor.markText({ line: 0 }, { line: last },
    { replacedWith: dots.node(), clearOnEnter: true });
}

/**
 * @param {{edited: function(string): void, goToLine: function(number): void, refused: function}} host
 * @returns {object} lines count from 1
 */
export function addEditor(host) {
  const editor = CodeMirror(document.getElementById("editor"), {
    mode: "lua", lineNumbers: true, lineWrapping: true, matchBrackets: true, indentUnit: 2,
    screenReaderLabel: "the scenario, in Lua",
    extraKeys: {
      Tab: false, "Shift-Tab": false, "Ctrl-Enter": () => host.goToLine(cursorLine()),
      "Cmd-Enter": () => host.goToLine(cursorLine()),
    },
  });
  const cursorLine = () => editor.getCursor().line + 1;
  const marked = new Map();
  let message = null;
  editor.on("beforeChange", (_, change) => {
    const growth = change.text.join("\n").length - editor.getRange(change.from, change.to).length;
    if (editor.getValue().length + growth <= MOST_SCENARIO_BYTES) return;
    change.cancel();
    host.refused();
  });
  editor.on("changes", () => host.edited(editor.getValue()));
  editor.on("gutterClick", (_, line) => host.goToLine(line + 1));

  const mark = (style, line) => {
    if (marked.get(style)) editor.removeLineClass(marked.get(style), "wrap", style);
    marked.set(style, line && editor.addLineClass(Math.min(line, editor.lineCount()) - 1, "wrap", style));
    return marked.get(style);
  };
  // The editor's own scrollIntoView would scroll the whole page as well.
  const reveal = line => {
    const { top, clientHeight } = editor.getScrollInfo(), y = editor.heightAtLine(line - 1, "local");
    if (!editor.hasFocus() && (y < top || y + 80 > top + clientHeight))
      editor.scrollTo(null, y - clientHeight / 2);
  };
  return {
    cursorLine,
    textOfLine: line => editor.getLine(line - 1) || "",
    open(text, isIntroduced) {
      editor.swapDoc(CodeMirror.Doc(text, "lua"));
      marked.clear();
      if (isIntroduced) foldOpening(editor);
    },
    replace: text => editor.setValue(text),
    showRunning(line) {
      if (mark("running", line)) reveal(line);
    },
    showFailure(line, text) {
      const handle = mark("failed", line);
      if (message) message.clear();
      const why = d3.create("div").attr("class", "why").text(text);
      message = handle && editor.addLineWidget(handle, why.node());
      if (handle) reveal(line);
    },
  };
}
