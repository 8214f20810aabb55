// One case: its samples as a distribution and in time order, and its history across runs.
import {COLOURS, FAINT, HALF, INK, RED, WIDE, chart, coloursFor, intervals} from "report/chart.js";
import {distinct} from "report/data.js";
import {element, facts, note, panels, section} from "report/dom.js";
import {conditionsText, figure, intervalText, percent, plural, settingsText, tick} from "report/words.js";
/** @import {Case, Context, Run} from "report/data.js" */

/** @typedef {{place: number, time: number, use: string, kind: string}} Sample */

const USES = ["counted", "warm-up", "before the finals"];
const KINDS = new Map([[USES[0], COLOURS[0]], [USES[1], COLOURS[1]], [USES[2], "#a9b1bd"], ["disturbed", RED]]);
const TIME = {label: "Time (µs)", tickFormat: tick, nice: true};

/**
 * @param {Case} c
 * @returns {Sample[]}
 */
function samplesOf(c) {
  /** @type {number[]} */
  const kept = JSON.parse(c.samples.kept);
  return Array.from({length: kept.length / 3}, (_, i) => {
    const [place, ns, marks] = kept.slice(3 * i, 3 * i + 3);
    const use = USES[marks >> 1];
    return {place, time: ns / 1e3, use, kind: marks & 1 ? "disturbed" : use};
  });
}

/**
 * @param {Case} c
 * @param {number[]} time
 */
function sampleCharts(c, [median, low, high]) {
  const samples = samplesOf(c);
  const counted = samples.filter(({use}) => use === USES[0]);
  const band = low === undefined ? [] : [0];
  const shade = {fill: INK, fillOpacity: 0.1};
  // A first pass can take a hundred times as long, and would flatten all the others.
  const ceiling = 2 * Math.max(...samples.map(({use, time}) => (use === USES[1] ? 0 : time)));
  const above = samples.filter(({time}) => time > ceiling);
  const fill = (/** @type {Sample} */ {kind}) => KINDS.get(kind);
  const title = (/** @type {Sample} */ {kind, time}) => `${tick(time)} µs, ${kind}`;
  const kinds = distinct(samples, ({kind}) => kind);
  const thinned = samples.length < c.samples.taken;
  return [
    panels(
      chart({title: `Distribution: ${c.label}`, subtitle: conditionsText([c]),
        legend: new Map([[USES[0], COLOURS[0]], ["median", INK], ["its 95% interval", "#dcdee1"]])}, {
        width: HALF, height: 240,
        x: {...TIME, ticks: 6}, y: {label: "Samples", grid: true, tickFormat: (n) => (n % 1 ? "" : tick(n))},
        marks: [Plot.rect(band, {x1: low, x2: high, ...shade}),
          Plot.rectY(counted, {...Plot.binX({y: "count"}, {x: "time", thresholds: 16}), fill: COLOURS[0]}),
          Plot.ruleX([median], {stroke: INK, strokeWidth: 1.5}), Plot.ruleY([0], {stroke: FAINT})]}),
      chart({title: `In time order: ${c.label}`,
        subtitle: above.length ? `▲ off the scale: up to ${figure(Math.max(...above.map(({time}) => time)))} µs` : " ",
        legend: new Map([...KINDS].filter(([kind]) => kinds.includes(kind)))}, {
        width: HALF, height: 240, color: {type: "identity"},
        x: {label: "Sample", inset: 8, tickFormat: (n) => (n % 1 ? "" : tick(n))}, y: {...TIME, grid: true, inset: 6},
        marks: [Plot.rect(band, {y1: low, y2: high, ...shade}), Plot.ruleY([median], {stroke: INK}),
          Plot.dot(above, {x: "place", frameAnchor: "top", symbol: "triangle", fill, title}),
          Plot.dot(samples.filter(({time}) => time <= ceiling), {x: "place", y: "time", r: 2.5, fill, title, tip: true})]})),
    thinned && note(`These are ${tick(samples.length)} of ${plural(c.samples.taken, "sample")}, evenly spaced. ` +
      "The figures do not depend on that choice.")];
}

/**
 * Times that were measured differently are never joined by a line.
 * @param {Run[]} runs
 * @param {Case} shown
 */
function historyChart(runs, shown) {
  const points = runs.flatMap((run) => run.cases.filter((c) => c.history === shown.history).map((c) => ({run, c})));
  if (points.length < 2) return null;
  /** @typedef {typeof points[0]} Point */
  const timed = points.filter(({c}) => c.time);
  const conditions = (/** @type {Point} */ {c}) => `${conditionsText([c])} · inputs ${c.inputs}`;
  const legend = coloursFor(timed.map(conditions));
  const x = (/** @type {Point} */ {run}) => String(run.id);
  const at = {x, y: (/** @type {Point} */ {c}) => c.time?.[0],
    stroke: (/** @type {Point} */ point) => legend.get(conditions(point))};
  const domain = distinct(points, x);
  return chart({title: `History: ${shown.label} ${settingsText(shown.sizes)}`, legend}, {
    width: WIDE, height: 220, color: {type: "identity"},
    x: {type: "point", label: "Run", domain, ticks: domain.filter((_, i) => i % Math.ceil(domain.length / 30) === 0)},
    y: {...TIME, label: "Median time (µs)", grid: true, zero: true},
    marks: [Plot.line(timed, {...at, z: conditions}), intervals(timed, ({c}) => c.time, {x, stroke: at.stroke}),
      Plot.dot(timed, {...at, fill: at.stroke, tip: true,
        title: ({run, c}) => `${run.title}\n${run.started}\n${figure(c.time[0])} µs`}),
      Plot.text(points.filter(({c}) => !c.time), {x, frameAnchor: "bottom", dy: -6, fill: RED, text: ({c}) => c.status})]});
}

/**
 * @param {Context} context
 * @param {Case} c
 */
export function detailView({runs}, c) {
  const interval = intervalText(c.time);
  return section("detail", `Case ${c.id}: ${c.label} ${settingsText(c.sizes)}`, () => [
    ...c.time ? sampleCharts(c, c.time) : [],
    historyChart(runs, c),
    c.message && element("pre", {}, c.message),
    panels(
      facts([["status", [c.status, ...c.marks ?? []].join(", ")],
        ["median", c.time && `${figure(c.time[0])} µs${interval && ` (${interval})`}`],
        ["least, mean, greatest", c.time && `${[c.least, c.mean, c.most].map(figure).join(" · ")} µs`],
        ["samples", c.count], ["rounds behind the median", c.rounds], ["checked against", c.reference],
        ["energy", c.joules && `${figure(c.joules)} J`], ["throttled by", c.throttle]]),
      facts([["params", settingsText(c.params)], ["block", c.block], ["grid", c.grid], ["registers", c.registers],
        ["shared bytes", c.shared], ["spilled bytes", c.spills], ["occupancy", percent(c.occupancy)],
        ["compiler", c.compiler]]))]);
}
