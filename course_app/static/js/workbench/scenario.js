// What Run runs against: one visible check's scenario, after any faults that the learner puts ahead of it.

import { html } from "../dom.js";
import { InContext, say } from "../words.js";
import { byId, onClick } from "./elements.js";

const FAULTS = [
  { label: say("Error status"), fault: { kind: "reply", status: 503, retry_after: "", body: "", after: 0 } },
  { label: say("Rate limit"), fault: { kind: "reply", status: 429, retry_after: "7", body: "", after: 0 } },
  { label: say("Slow reply"), fault: { kind: "reply", status: 200, retry_after: "", body: "{}", after: 8 } },
  { label: say("Silence"), fault: { kind: "silence" }, effect: say("Takes the request and never answers") },
  { label: say("DNS failure"), fault: { kind: "dns_failure" }, effect: say("Does not find the host's name") },
  {
    label: say("Slow DNS"),
    fault: { kind: "slow_dns", body: "{}", after: 8 },
    effect: say("Takes 8 s to find the host's name, then answers 200"),
  },
  { label: say("Refuse"), fault: { kind: "refuse" }, effect: say("Refuses the connection") },
  { label: say("Stall connection"), fault: { kind: "stall_connect" }, effect: say("Never completes the connection") },
  { label: say("Stall TLS"), fault: { kind: "stall_handshake" }, effect: say("Never completes the TLS handshake") },
  { label: say("Bad certificate"), fault: { kind: "bad_certificate" }, effect: say("Shows a certificate that has expired") },
  { label: say("Corrupt TLS"), fault: { kind: "corrupt_record" }, effect: say("Takes the request and sends a corrupt TLS record") },
  { label: say("Reset connection"), fault: { kind: "reset" }, effect: say("Resets the connection") },
  { label: say("Hang up"), fault: { kind: "hang_up" }, effect: say("Closes the connection without a response") },
  { label: say("Cut body"), fault: { kind: "cut" }, effect: say("Closes partway through the body") },
  { label: say("Stall body"), fault: { kind: "stall" }, effect: say("Goes silent partway through the body") },
  { label: say("Drip"), fault: { kind: "drip" }, effect: say("Sends the body a byte at a time") },
];

export function createScenario(page) {
  const [select, toggle, panel, list] = ["scenario", "toggle-faults", "faults", "fault-list"].map(byId);
  const faults = new Map(); // from a row of the list to its fault
  const takesFaults = () => Boolean(select.selectedOptions[0]?.hasAttribute("data-takes-faults"));
  let open = false;

  function refresh() {
    toggle.hidden = !takesFaults();
    toggle.setAttribute("aria-expanded", open);
    panel.hidden = !(open && takesFaults());
    Object.assign(byId("fault-count"), { textContent: faults.size, hidden: !faults.size });
    for (const button of byId("fault-palette").children) button.disabled = faults.size >= page.max_faults;
  }

  function add({ fault, effect }) {
    const remove = () => {
      faults.delete(row);
      row.remove();
      refresh();
      toggle.focus();
    };
    const own = { ...fault };
    const row = html(
      "li",
      {},
      html("div", { class: "fault-fields" }, effect ?? replyFields(own)),
      html("button", {
        class: "button quiet small",
        type: "button",
        "aria-label": say("Remove this fault"),
        on: { click: remove },
      }, "×"),
    );
    faults.set(row, own);
    list.append(row);
    refresh();
    list.scrollTop = list.scrollHeight;
  }

  byId("fault-palette").append(
    ...FAULTS.map((entry) =>
      html(
        "button",
        { class: "button small", type: "button", title: entry.effect, on: { click: () => add(entry) } },
        entry.label,
      )
    ),
  );
  select.addEventListener("change", refresh);
  onClick("toggle-faults", () => {
    open = !open;
    refresh();
  });
  refresh();

  return {
    choice: () => ({ check: select.value, faults: takesFaults() ? [...faults.values()] : [] }),

    /** Points at the first field that is wrong, if one is. */
    isValid() {
      if (!takesFaults() || panel.checkValidity()) return true;
      open = true;
      refresh();
      return panel.reportValidity();
    },

    /** The next Run is most likely an attempt at that failure. */
    aimAtFirstFailure({ checks }) {
      const offered = new Set(Array.from(select.options, (option) => option.value));
      const failure = checks.find((check) => !check.passed && offered.has(check.name));
      if (failure && !faults.size) select.value = failure.name;
      refresh();
    },
  };
}

function replyFields(fault) {
  const field = (label, name, attributes) => {
    const input = ({ target }) => (fault[name] = attributes.type === "number" ? target.valueAsNumber : target.value);
    return html("label", {}, label, html("input", { name, value: fault[name], on: { input }, ...attributes }));
  };
  return [
    field(say(InContext("HTTP", "Status")), "status", { type: "number", min: 200, max: 599, required: true }),
    field("Retry-After", "retry_after", { maxlength: 100, pattern: "[ -~]*" }),
    field(say("Delay (s)"), "after", { type: "number", min: 0, max: 3600, step: "any", required: true }),
    field(say("Body"), "body", { maxlength: 2000 }),
  ];
}
