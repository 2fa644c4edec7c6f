// Short labels for the pictures.

const UNITS = [["days", 86400], ["h", 3600], ["min", 60]];

const rounded = (value, options) => value.toLocaleString("en", options);

/** In the unit that suits `typical`. */
export function seconds(value, typical = value) {
  const [unit, size] = UNITS.find(([, size]) => typical >= 2 * size) ?? ["s", 1];
  if (value >= 1e12) return "ages";
  const precision = value < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: size > 1 ? 1 : 2 };
  return `${rounded(value / size, precision)}\u00a0${unit}`;
}

export const moment = (at) => `${rounded(at, { minimumFractionDigits: 2, maximumFractionDigits: 2 })}\u00a0s`;

export const count = (number, noun) => `${rounded(number)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${(share * 100).toFixed(2)}%`;
