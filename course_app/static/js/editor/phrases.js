// CodeMirror's own words, by the English under which it looks them up. It puts a number in place of "$".

import * as cm from "../../vendor/libraries.js";
import { InContext, say } from "../words.js";

export const phrases = cm.EditorState.phrases.of({
  Find: say("Find"),
  Replace: say("Replace"),
  next: say("next"),
  previous: say("previous"),
  all: say("all"),
  "match case": say("match case"),
  regexp: say("regexp"),
  "by word": say("by word"),
  replace: say("replace"),
  "replace all": say("replace all"),
  close: say("close"),
  "current match": say("current match"),
  "on line": say("on line"),
  "replaced $ matches": say("replaced {count} matches", { count: "$" }),
  "replaced match on line $": say("replaced match on line {line}", { line: "$" }),
  "Go to line": say("Go to line"),
  go: say(InContext("to a line", "go")),
  Completions: say("Completions"),
  "Control character": say("Control character"),
  "Selection deleted": say("Selection deleted"),
});
