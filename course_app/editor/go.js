// Go for CodeMirror, which only a page with Go in its editor loads. hatch_build.py bundles it as static/vendor/go.js.
// It takes the packages that it shares with libraries.js from that bundle, since CodeMirror must be loaded only once.
export { goLanguage, localCompletionSource } from "@codemirror/lang-go";
