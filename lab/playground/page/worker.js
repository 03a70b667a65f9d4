// Runs the engine off the page's thread, so that no scenario can freeze the page. Emscripten's script
// comes before this one. Each question gets a new instance, which nothing earlier can have spoiled.
/* global createEngine */
let compiled = null;

/** @type {function(object): Promise<string>} */
async function answer({ file, text, question, number, settings, strategy }) {
  const code = await compiled;
  const engine = await new Promise((resolve, reject) => {
    const instantiateWasm = (imports, receive) =>
      WebAssembly.instantiate(code, imports).then(receive, reject);
    createEngine({ instantiateWasm }).then(resolve, reject);
  });
  if (question === "strategies") return engine.ccall("playground_strategies", "string", [], []);
  engine.FS.writeFile(file, text);
  return engine.ccall("playground_answer", "string", ["string", "string", "number", "string", "string"],
    [file, question, number, settings, strategy]);
}

onmessage = ({ data }) => {
  if (data.code) compiled = WebAssembly.compile(data.code);
  else answer(data).then(postMessage, failure =>
    postMessage(JSON.stringify({ error: `the engine could not finish this run (${failure.message})` })));
};
