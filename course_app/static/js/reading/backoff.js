// The explorer's model: a crowd of clients that fail together, and go on failing until their attempts run out.

/** The seconds within which retries count as arriving together. A slot as long as a wait would hide all jitter. */
export const slotLength = ({ base }) => Math.min(base, 1) / 10;

const doubled = ({ base, cap }, retry) => Math.min(cap, base * 2 ** retry);

/** `range` gives the bounds between which a wait is drawn, before the cap. */
export const JITTERS = {
  none: {
    formula: "min(cap, base * 2**n)",
    range: (policy, retry) => [doubled(policy, retry), doubled(policy, retry)],
  },
  full: {
    formula: "uniform(0, min(cap, base * 2**n))",
    range: (policy, retry) => [0, doubled(policy, retry)],
  },
  equal: {
    formula: "w / 2 + uniform(0, w / 2), where w = min(cap, base * 2**n)",
    range: (policy, retry) => [doubled(policy, retry) / 2, doubled(policy, retry)],
  },
  decorrelated: {
    formula: "min(cap, uniform(base, 3 * previous))",
    range: (policy, _retry, previous) => [policy.base, 3 * previous],
  },
};

/** One client's waits. None follows the last attempt. */
export function waits(policy, random) {
  let previous = policy.base;
  return Array.from({ length: policy.attempts - 1 }, (_, retry) => {
    const [low, high] = JITTERS[policy.jitter].range(policy, retry, previous);
    return (previous = Math.min(policy.cap, low + (high - low) * random()));
  });
}

/** How many clients retry in each slot, by the slot's number. A client has one request at a time, so it counts once. */
export function load(policy, crowd) {
  const slots = new Map();
  for (const client of crowd) {
    let now = 0;
    const own = new Set(client.map((wait) => Math.floor((now += wait) / slotLength(policy) + 1e-6)));
    for (const slot of own) slots.set(slot, (slots.get(slot) ?? 0) + 1);
  }
  return slots;
}

/** Repeatable, so that moving one slider does not roll every wait again. Each client has a stream of its own. */
export function randomStream(roll, client) {
  let draw = 0;
  return () => scramble(scramble(scramble(roll) + client) + ++draw) / 2 ** 32;
}

function scramble(number) {
  for (let round = 0; round < 3; round++) number = Math.imul(number ^ (number >>> 15), 0x9e3779b1) + 1;
  return (number ^ (number >>> 16)) >>> 0;
}
