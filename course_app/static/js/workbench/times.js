// Times as the reader's own clock and calendar show them.

import { LOCALE, say } from "../words.js";

// The browser's own locale knows the region too, such as the order of day and month in British English.
const CALENDAR_LOCALE = navigator.languages.find((tag) => tag.split("-")[0] === LOCALE.split("-")[0]) ?? LOCALE;
const CLOCK = new Intl.DateTimeFormat(CALENDAR_LOCALE, { timeStyle: "short" });
const CALENDAR = new Intl.DateTimeFormat(CALENDAR_LOCALE, { dateStyle: "medium", timeStyle: "short" });

export function formatTime(timestamp) {
  const time = new Date(timestamp);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? say("today, {time}", { time: CLOCK.format(time) }) : CALENDAR.format(time);
}
