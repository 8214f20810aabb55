// A heat map over block shapes, or any two things that a variant's cases differ in.
import {FAINT, WIDE, chart, roomFor} from "report/chart.js";
import {byTime, distinct, failed, groupBy, setting} from "report/data.js";
import {note, section} from "report/dom.js";
import {axisText, conditionsText, figure, namesIn, naturally, tipText} from "report/words.js";
/** @import {Case, Context} from "report/data.js" */

/** @typedef {{name: string, of: (c: Case) => string}} Axis */

/** @type {Axis} */
const NO_AXIS = {name: "nothing", of: () => ""};
const LEGEND_STEPS = 6;

/**
 * @param {Case[]} cases Of one variant.
 * @param {Axis} size
 * @returns {Axis[]} Those in which cases of one size differ, so not a grid that only follows the size.
 */
function axesOf(cases, size) {
  const names = new Set(cases.flatMap((c) => c.params.map(([name]) => name)));
  /** @type {Axis[]} */
  const axes = [
    ...["x", "y", "z"].map((name, i) => ({name: `block.${name}`,
      of: (/** @type {Case} */ c) => (c.block ? c.block.split("x")[i] ?? "1" : "")})),
    ...[...names].map((name) => ({name, of: (/** @type {Case} */ c) => setting(c.params, name) ?? ""})),
    {name: "block", of: (c) => c.block ?? ""},
    {name: "grid", of: (c) => c.grid ?? ""}];
  const sizes = [...groupBy(cases, size.of).values()];
  const varied = axes.filter((axis) => sizes.some((same) => distinct(same, axis.of).filter(Boolean).length > 1));
  const parts = varied.filter((axis) => axis.name.startsWith("block.")).length;
  const useful = varied.filter((axis) => axis.name !== "block" || parts > 1);
  const grid = useful.findIndex((axis) => axis.name === "grid");
  if (useful.length > 0 && sizes.length > 1) useful.splice(grid > 0 ? grid : useful.length, 0, size);
  return useful;
}

/**
 * @param {Context} context
 * @param {Case[]} cases
 * @param {{across: Axis, down: Axis, title: string}} layout
 */
function heatChart({metric, open}, cases, {across, down, title}) {
  const cells = [...groupBy(byTime(cases), (c) => `${across.of(c)}\n${down.of(c)}`).values()].map(([c]) => c);
  const [columns, rows] = [across, down].map((axis) => distinct(cells, axis.of).sort(naturally));
  const value = (/** @type {Case} */ c) => c[metric.key]?.[0];
  const timed = cells.filter(value).sort((a, b) => (value(a) ?? 0) - (value(b) ?? 0));
  const values = timed.map((c) => value(c) ?? 0);
  const [least, most] = [values[0] ?? 0, values[values.length - 1] ?? 1];
  const colour = Plot.scale({color: {type: "linear", scheme: "viridis", domain: [least, most],
    reverse: metric.key === "time"}});
  const isLight = (/** @type {Case} */ c) => ((value(c) ?? 0) > (least + most) / 2) !== (metric.key === "time");
  const steps = Array.from({length: timed.length && LEGEND_STEPS}, (_, i) => least + (most - least) * i / (LEGEND_STEPS - 1));
  const legend = new Map(steps.map((step) => [figure(step), colour.apply(step)]));

  const marginLeft = 34 + roomFor(rows, 320);
  const width = Math.min(WIDE, Math.max(640, marginLeft + 24 + 96 * columns.length));
  const [cellWidth, cellHeight] = [(width - marginLeft - 24) / columns.length, Math.min(34, 600 / rows.length)];
  const roomy = cellWidth >= 32 && cellHeight >= 16;
  const spaced = (/** @type {string[]} */ labels, /** @type {number} */ cellsEach) =>
    labels.filter((_, i) => i % Math.ceil(cellsEach) === 0);
  const at = {x: across.of, y: down.of};
  const inner = {...at, fontSize: cellWidth < 48 ? 10 : 12};
  return chart({title, subtitle: `${axisText(metric)} · ${conditionsText(cases)}`, legend, open}, {
    width, height: 44 + cellHeight * rows.length, marginLeft, color: {type: "identity"}, padding: roomy ? 0.04 : 0,
    x: {type: "band", label: across.name, domain: columns, round: false, tickSize: 0,
      ticks: spaced(columns, (roomFor(columns, 320) - 10) / cellWidth)},
    y: {type: "band", label: down === NO_AXIS ? null : down.name, domain: rows, round: false, tickSize: 0,
      ticks: spaced(rows, 14 / cellHeight)},
    marks: [
      Plot.cell(cells, {...at, fill: (c) => (value(c) ? colour.apply(value(c)) : failed(c) ? "#f6d5d2" : "#eceef1"),
        shapeRendering: "crispEdges", title: (c) => tipText(c, metric), tip: true}),
      Plot.cell(metric.key === "time" ? timed.slice(0, 1) : timed.slice(-1), {...at, stroke: "black", strokeWidth: 2}),
      roomy ? [
        Plot.text(timed, {...inner, text: (c) => figure(value(c)), fill: (c) => (isLight(c) ? "black" : "white")}),
        Plot.text(cells.filter((c) => !value(c)), {...inner, fill: FAINT, text: (c) => (cellWidth > 80 ? c.status : "×")}),
      ] : null]});
}

/** @param {Context} context */
export function heatView(context) {
  const {run} = context;
  const names = namesIn(run);
  const size = {name: "sizes", of: names.size};
  const sweeps = [...groupBy(run.cases, names.series)]
    .map(([name, cases]) => ({name, cases, axes: axesOf(cases, size)}))
    .filter(({axes}) => axes.length > 0)
    .sort((a, b) => b.cases.length - a.cases.length);
  if (sweeps.length === 0) return null;

  return section("heat", "Heat map", (choose) => {
    const {name, cases, axes} = choose("Variant", sweeps, (sweep) => sweep.name);
    const across = choose("Across", axes, (axis) => axis.name);
    const rest = [...axes.filter((axis) => axis !== across), NO_AXIS];
    // A grid mostly follows from the block, and would fill only a diagonal.
    const down = choose("Down", rest, (axis) => axis.name, rest.findIndex((axis) => axis.name !== "grid"));
    const sizes = [...groupBy(cases, size.of)];
    const [fixed, shown] = [across, down].includes(size)
      ? ["", cases] : choose("Size", sizes, ([key]) => key, sizes.length - 1);
    return [
      heatChart(context, shown, {across, down, title: `${run.kernel} ${name} ${fixed}`.trim()}),
      note("A cell is the fastest case with those values, and brighter is faster; the best is outlined. " +
        "Red cells failed, grey ones were skipped, empty ones were not tried.")];
  });
}
