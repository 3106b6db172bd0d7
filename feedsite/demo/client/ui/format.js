// Formats numbers and times for display.

import { h } from "./dom.js";

const compact = new Intl.NumberFormat("en", { notation: "compact" });
const day = new Intl.DateTimeFormat("en", { day: "numeric", month: "short" });

export const short = (number) => compact.format(number);

export const counted = (number, noun) => `${short(number)} ${noun}${number === 1 ? "" : "s"}`;

function age(time) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return day.format(time);
}

export function timeOf(timestamp) {
  const time = new Date(timestamp);
  return h("time", { datetime: timestamp, title: time.toLocaleString() }, age(time));
}
