// Python in the editor: its syntax, its indentation, and the names to suggest.

import * as cm from "../../vendor/libraries.js";
import { membersOrKeywords } from "./completion.js";
import { plainTripleQuotes } from "./quotes.js";

const NAMES = {
  modules: {
    asyncio: "CancelledError create_task gather run sleep timeout wait_for",
    httpx: "AsyncClient Client HTTPError HTTPStatusError Timeout TimeoutException TransportError delete get post put",
    json: "JSONDecodeError dumps loads",
    random: "choice randint random uniform",
    requests: "ConnectionError HTTPError JSONDecodeError RequestException Session Timeout delete exceptions get post put",
    threading: "Event Lock Thread",
    time: "monotonic sleep time",
    uuid: "uuid4",
  },
  common: "commit content execute fetchall fetchone get headers json raise_for_status rollback rowcount status_code text",
  keywords: "and as assert async await break continue elif else except finally lambda not pass raise return with yield",
};

export const python = {
  syntax: cm.pythonLanguage,
  indent: "    ",
  keys: `()[]{}:"=_`,
  suggestions: [
    cm.localCompletionSource,
    cm.globalCompletion,
    cm.ifNotIn(["String", "FormatString", "Comment"], membersOrKeywords(NAMES)),
  ],
  typing: plainTripleQuotes,
};
