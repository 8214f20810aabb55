// Figures and cases as people read them.
import {distinct, groupBy} from "report/data.js";
/** @import {Case, Estimate, Metric, Run, Settings} from "report/data.js" */

const FOUR_DIGITS = new Intl.NumberFormat("en", {minimumSignificantDigits: 4, maximumSignificantDigits: 4});
const WHOLE = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const SHORTEST = new Intl.NumberFormat("en", {maximumSignificantDigits: 13});

/** Numbers within text compare as numbers. */
export const naturally = new Intl.Collator("en", {numeric: true}).compare;

/** @param {number | null | undefined} value */
export function figure(value) {
  if (value === null || value === undefined) return "";
  return (value >= 1000 ? WHOLE : FOUR_DIGITS).format(value);
}

/** @param {number} value */
export function tick(value) {
  return SHORTEST.format(value);
}

/** @param {number | undefined} share */
export function percent(share) {
  return share === undefined ? "" : `${(100 * share).toFixed(0)}%`;
}

/** @param {Case} c */
export function speedupText(c) {
  return c.speedup === undefined ? "" : `${c.speedup.toFixed(2)}×`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Estimate | null | undefined} estimate */
export function intervalText(estimate) {
  return estimate?.length === 3 ? `${figure(estimate[1])} – ${figure(estimate[2])}` : "";
}

/** @param {Settings} settings */
export function settingsText(settings) {
  return settings.map(([name, value]) => `${name}=${value}`).join(" ");
}

/** @param {Metric} metric */
export function axisText(metric) {
  return `${metric.name} (${metric.unit})`;
}

/**
 * "3 ok, 1 wrong"
 * @param {string[]} words
 */
export function tally(words) {
  return [...groupBy(words, (word) => word)].map(([word, all]) => `${tick(all.length)} ${word}`).join(", ");
}

/**
 * What a chart says of the case under the pointer.
 * @param {Case} c
 * @param {Metric} metric
 */
export function tipText(c, metric) {
  const estimate = c[metric.key];
  const interval = intervalText(estimate);
  const result = estimate ? `${figure(estimate[0])} ${metric.unit}${interval && ` (${interval})`}` : c.status;
  return [c.label, settingsText(c.sizes), result, c.marks?.join(", ")].filter(Boolean).join("\n");
}

/**
 * Names of a case's series and of its size. They name the device model where the run has several.
 * @param {Run} run
 * @returns {{series: (c: Case) => string, size: (c: Case) => string}}
 */
export function namesIn(run) {
  const several = distinct(run.devices, (device) => device.name).length > 1;
  const on = (/** @type {Case} */ c) => (several ? ` on ${c.device}` : "");
  return {series: (c) => c.variant + on(c), size: (c) => (settingsText(c.sizes) || "no sizes") + on(c)};
}

/**
 * How the cases were measured, for a chart that will be seen without the page.
 * @param {Case[]} cases
 */
export function conditionsText(cases) {
  const timed = cases.filter((c) => c.time);
  const all = (/** @type {(c: Case) => unknown} */ fact) => distinct(timed, fact).join(" and ");
  return timed.length ? `${all((c) => c.device)} · ${all((c) => c.timer)} timer · ${all((c) => c.cache)} cache` : "";
}
