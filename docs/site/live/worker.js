// Python, on a thread of its own. It starts at once, then answers calls to the bridge in order.

import settings from "./settings.js";

const folder = new URL(settings.python, import.meta.url).href;
const language = self.name;
const plainFetch = fetch;
let loaded = 0;

// Pyodide reports neither its progress nor a failed download, so its requests come through here.
self.fetch = async (url) => {
  const isWasm = `${url}`.endsWith(".wasm"); // the build has compressed it, to about a third
  try {
    const response = await plainFetch(isWasm ? `${url}.bin` : url);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const reader = response.clone().body.getReader();
    for (let part; !(part = await reader.read()).done; ) {
      postMessage({ loaded: (loaded += part.value.length) });
    }
    if (!isWasm) return response;
    const wasm = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  } catch (error) {
    postMessage({ failure: error.message });
    return new Promise(() => {}); // the page now ends this worker
  }
};

async function start() {
  const catalogues = language === "en" ? [] : [`${language}.zip`];
  const packages = Promise.all(
    [`${folder}numpy.zip`, "lessons_lib.zip", "bridge.zip", ...catalogues].map(async (url) => (await fetch(url)).arrayBuffer()),
  );
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${folder}pyodide.js`),
    import(`${folder}pyodide.asm.js`),
  ]);
  const pyodide = await loadPyodide({ indexURL: folder, packageBaseUrl: folder, createPyodideModule });
  pyodide.setStdin({ error: true });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await packages) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.pyimport("lessons_lib").set_language(language);
  return pyodide.pyimport("bridge");
}

start().then(
  (bridge) => {
    self.onmessage = ({ data: [name, ...args] }) => {
      try {
        postMessage({ answer: bridge[name](...args) });
      } catch (error) {
        postMessage({ failure: `${error.message ?? error}`.trim().split("\n").at(-1) });
      }
    };
    postMessage({ answer: "ready" });
  },
  (error) => postMessage({ failure: error.message }),
);
