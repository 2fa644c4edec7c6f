// Bundled by hatch_build.py, and run by extras/diagrams.py in an engine that has no browser, files or network.

import mermaid from "mermaid";

globalThis.draw = async (source, theme) => {
  try {
    mermaid.initialize({ theme });
    const { svg, width, height } = await mermaid.render("diagram", source);
    globalThis.result = JSON.stringify({ svg, width, height });
  } catch (error) {
    globalThis.result = JSON.stringify({ error: error.shortMessage ?? error.message, line: error.line });
  }
};
