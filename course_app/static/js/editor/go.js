// Go in the editor: its syntax, its tabs, and the names to suggest.

import { goLanguage, localCompletionSource } from "../../vendor/go.js";
import * as cm from "../../vendor/libraries.js";
import { membersOrKeywords } from "./completion.js";

const NAMES = {
  modules: {
    bytes: "Buffer NewReader",
    context: "Background Canceled Context DeadlineExceeded WithCancel WithTimeout",
    errors: "As Is Join New",
    fmt: "Errorf Printf Println Sprintf",
    http: "Client DefaultClient Get MethodGet MethodPost NewRequestWithContext ParseTime Request Response StatusOK Transport",
    io: "Copy Discard EOF ErrUnexpectedEOF LimitReader ReadAll",
    json: "Marshal NewDecoder Unmarshal",
    rand: "Float64 IntN N",
    strconv: "Atoi Itoa",
    sync: "Mutex WaitGroup",
    time: "After Duration Millisecond Minute NewTimer Now Second Since Sleep Until",
  },
  common: "Body Close Decode Do Done Err Error Get Header Lock Set Status StatusCode Stop Timeout Unlock",
  keywords: "any append break case const continue default defer else error fallthrough false float64 for func import " +
    "int interface len make map max min nil package range return select string struct switch true type var",
};

export const go = {
  syntax: goLanguage,
  indent: "\t",
  keys: `(){}:="&*.`,
  suggestions: [localCompletionSource, cm.ifNotIn(["String", "Rune", "LineComment", "BlockComment"], membersOrKeywords(NAMES))],
  typing: [],
};
