// Short labels for the pictures.

import { LOCALE, say, translatable } from "../words.js";

const UNITS = [
  [translatable("{amount} days"), 86400],
  [translatable("{amount} h"), 3600],
  [translatable("{amount} min"), 60],
];
const SECONDS = translatable("{amount} s");

const measure = (unit, value, precision) =>
  say(unit, { amount: value.toLocaleString(LOCALE, precision) }).replace(" ", "\u00a0");

/** In the unit that suits `typical`. */
export function seconds(value, typical = value) {
  const [unit, size] = UNITS.find(([, size]) => typical >= 2 * size) ?? [SECONDS, 1];
  if (value >= 1e12) return say("very long");
  const precision = value < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: size > 1 ? 1 : 2 };
  return measure(unit, value / size, precision);
}

export const moment = (at) => measure(SECONDS, at, { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** For styles, not for reading. */
export const percent = (share) => `${(share * 100).toFixed(2)}%`;
