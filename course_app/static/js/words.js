// Sentences and numbers in the reader's language. Unless that is English, the page has loaded its catalogue before this.

/** Latin digits, as in the status codes and the code beside them. */
export const LOCALE = `${document.documentElement.lang}-u-nu-latn`;
const { translations = {}, formFor } = window.catalogue ?? {};
const NUMBERS = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 2 });

/** The value named `by` picks a form. */
export const Plural = (by, one, many) => ({ by, one, many });

/** A label that has several meanings, and so several translations. */
export const InContext = (context, text) => ({ context, text });

/** Marks a template for extraction, where it is kept in a table and said later. */
export const translatable = (text) => text;

export const say = (template, values) => sayAround(template, values).join("");

/** The sentence as a list of children, for one whose values include elements. */
export function sayAround(template, values = {}) {
  const pieces = translate(template, values).split(/\{(\w+)\}/);
  return pieces.map((piece, index) => (index % 2 ? written(values[piece]) : piece));
}

const written = (value) => (typeof value === "number" ? NUMBERS.format(value) : value);

function translate(template, values) {
  if (template.by) {
    const amount = values[template.by];
    const translated = translations[template.one]?.[formFor(Number.isInteger(amount) ? amount : 2)];
    return translated ?? (amount === 1 ? template.one : template.many);
  }
  const { context, text = template } = template;
  return translations[context ? `${context}\u0004${text}` : text]?.[0] ?? text;
}
