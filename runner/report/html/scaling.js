// Throughput against size.
import {HALF, WIDE, chart, coloursFor, intervals, peaksFor, roomFor, scaleFor} from "report/chart.js";
import {distinct, groupBy, setting, variedSizes} from "report/data.js";
import {note, panels, section} from "report/dom.js";
import {axisText, conditionsText, namesIn, settingsText, tick, tipText} from "report/words.js";
/** @import {Case, Context} from "report/data.js" */

const MOST_PANELS = 8;

/**
 * Splits the cases so that a line joins only sizes that differ in `name`, or in what moves in step with it.
 * @param {Case[]} cases
 * @param {string} name
 * @param {string[]} varied
 */
function splitBySizes(cases, name, varied) {
  const others = varied.filter((other) => other !== name);
  const words = others.filter((other) => !isNumeric(cases, other));
  const keyOf = (/** @type {string[]} */ names) => (/** @type {Case} */ c) =>
    settingsText(c.sizes.filter(([key]) => names.includes(key)));
  const inStep = distinct(cases, keyOf([name, ...words])).length === distinct(cases, keyOf(varied)).length;
  return [...groupBy(cases, keyOf(inStep ? words : others))];
}

/**
 * @param {Case[]} cases
 * @param {string} name
 */
function isNumeric(cases, name) {
  return cases.every((c) => Number.isFinite(Number(setting(c.sizes, name))));
}

/**
 * The sizes that were measured, less those whose labels would touch.
 * @param {number[]} sizes In rising order.
 * @param {(size: number) => number} scale
 * @param {number} width
 */
function sizeTicks(sizes, scale, width) {
  const span = scale(sizes[sizes.length - 1]) - scale(sizes[0]);
  let last = -Infinity;
  return sizes.filter((size) => {
    if (width * (scale(size) - last) < span * roomFor([tick(size)], width)) return false;
    last = scale(size);
    return true;
  });
}

/**
 * @param {Context} context
 * @param {Case[]} cases
 * @param {{name: string, title: string, width: number, values: number[]}} panel `values` are those of all panels.
 */
function scalingChart(context, cases, {name, title, width, values}) {
  const {run, metric, open} = context;
  const {series} = namesIn(run);
  const colours = coloursFor(run.cases.map(series));
  const x = (/** @type {Case} */ c) => Number(setting(c.sizes, name));
  const y = (/** @type {Case} */ c) => c[metric.key]?.[0];
  const stroke = (/** @type {Case} */ c) => colours.get(series(c));
  const inCache = (/** @type {Case} */ c) => metric.key !== "time" && c.marks?.includes("cache-aided");
  const sizes = distinct(cases, x).sort((a, b) => a - b);
  const log = scaleFor(sizes, 8).type === "log";
  const inStep = variedSizes(cases).filter((other) => other !== name);
  const peaks = peaksFor(context, cases, "y");
  const present = new Set(cases.map(series));
  const subtitle = conditionsText(cases) + (cases.some(inCache) ? " · hollow: flattered by the cache" : "");
  return chart({title, subtitle, legend: new Map([...colours].filter(([key]) => present.has(key))), open}, {
    width, height: 300, color: {type: "identity"},
    x: {type: log ? "log" : "linear", inset: 40},
    y: {label: axisText(metric), ...scaleFor([...values, ...peaks.values], 100)},
    marks: [peaks.marks, Plot.ruleY(values, {stroke: "none"}),
      Plot.axisX(sizeTicks(sizes, log ? Math.log : Number, width - 170), {text: tick, labelOffset: 38, labelAnchor: "center",
        labelArrow: "none", label: inStep.length ? `${name} (with ${inStep.join(", ")} changing too)` : name}),
      Plot.line(cases, {x, y, z: series, stroke, sort: x, strokeWidth: 2}),
      intervals(cases, (c) => c[metric.key], {x, stroke}),
      Plot.dot(cases, {x, y, stroke, r: 3.5, fill: (c) => (inCache(c) ? "white" : stroke(c)),
        title: (c) => tipText(c, metric), tip: true})]});
}

/** @param {Context} context */
export function scalingView(context) {
  const {run, metric} = context;
  const cases = run.cases.filter((c) => c.leads && c[metric.key]);
  const countOf = (/** @type {string} */ name) => distinct(cases, (c) => setting(c.sizes, name)).length;
  const varied = variedSizes(cases);
  const axes = varied.filter((name) => isNumeric(cases, name)).sort((a, b) => countOf(b) - countOf(a));
  if (axes.length === 0) return null;

  return section("scaling", "Against size", (choose) => {
    const name = choose("Size", axes, String);
    const all = splitBySizes(cases, name, varied);
    const shown = all.length > MOST_PANELS ? [choose("With", all, ([rest]) => rest)] : all;
    const figures = shown.flatMap(([, members]) => members.map((c) => c[metric.key]?.[0] ?? 0));
    const values = [figures.reduce((a, b) => Math.min(a, b)), figures.reduce((a, b) => Math.max(a, b))];
    const fixed = (/** @type {Case[]} */ members) => {
      const changing = variedSizes(members);
      return settingsText(members[0].sizes.filter(([key]) => key !== name && !changing.includes(key)));
    };
    const width = shown.length > 1 ? HALF : WIDE;
    return [
      panels(...shown.map(([, members]) =>
        scalingChart(context, members, {name, title: `${run.kernel} ${fixed(members)}`.trim(), width, values}))),
      note("The fastest case of each variant, with its 95% interval. Click a point to see its samples.")];
  });
}
