// The run against an earlier one, as `runner compare` judges it.
import {COLOURS, FAINT, INK, RED, WIDE, chart, roomFor} from "report/chart.js";
import {element, note, section} from "report/dom.js";
import {figures, table} from "report/table.js";
import {figure, settingsText, tally, tick} from "report/words.js";
/** @import {Case, Comparison, Context, Pair, Side} from "report/data.js" */

/** @typedef {Pair & {shown: Case, name: string}} Row */

const MOST_DRAWN = 20;
const VERDICTS = new Map([["slower", RED], ["faster", COLOURS[2]], ["same", COLOURS[0]], ["inconclusive", FAINT]]);

/** @param {number | null} ratio */
const ratioText = (ratio) => ratio?.toFixed(3) ?? "";

/**
 * Regressions, then improvements, then the largest changes.
 * @param {Pair} a
 * @param {Pair} b
 */
function byImportance(a, b) {
  const rank = (/** @type {Pair} */ pair) => (pair.regression ? 2 : Number(pair.verdict === "faster"));
  const change = (/** @type {Pair} */ pair) => Math.abs(Math.log(pair.ratio || 1));
  return rank(b) - rank(a) || change(b) - change(a);
}

/**
 * @param {Row[]} all
 * @param {Comparison} comparison
 * @param {string} title
 */
function ratioChart(all, {threshold, confidence}, title) {
  const judged = all.filter((row) => row.ratio && VERDICTS.has(row.verdict));
  const rows = judged.slice(0, MOST_DRAWN);
  if (rows.length === 0) return null;
  const ratios = rows.map((row) => row.ratio ?? 1);
  const y = (/** @type {Row} */ row) => rows.indexOf(row);
  const colour = (/** @type {Row} */ row) => VERDICTS.get(row.verdict);
  const marginLeft = roomFor(rows.map((row) => row.name), 520);
  const subtitle = `Intervals hold together at ${tick(100 * confidence)}% · shaded: within ${tick(100 * threshold)}%` +
    (rows.length < judged.length ? ` · the ${rows.length} largest changes of ${tick(judged.length)}` : "");
  return chart({title, subtitle, legend: VERDICTS}, {
    width: WIDE, height: 48 + 20 * rows.length, marginLeft, color: {type: "identity"},
    x: {label: "Time after / time before", grid: true, nice: true, tickFormat: tick,
      domain: [0.92 * Math.min(1, ...ratios), 1.08 * Math.max(1, ...ratios)]},
    y: {type: "point", domain: rows.map(y), padding: 0.6},
    marks: [
      Plot.axisY({label: null, tickSize: 0, tickFormat: (i) => rows[i].name, lineWidth: marginLeft / 12,
        textOverflow: "ellipsis-middle"}),
      Plot.rect([0], {x1: 1 / (1 + threshold), x2: 1 + threshold, fill: "#eceef1"}),
      Plot.ruleX([1], {stroke: INK}),
      Plot.ruleY(rows, {y, x1: "ratio_low", x2: "ratio_high", stroke: colour, strokeWidth: 2, clip: true}),
      Plot.dot(rows, {y, x: "ratio", fill: colour, r: 4})]});
}

/** @param {Context} context */
export function comparisonView({runs, run, open}) {
  if (run.comparisons.length === 0) return null;
  const earlier = (/** @type {Comparison} */ {before}) => runs.find(({id}) => id === before.run_id) ?? run;

  return section("comparison", "Comparison", (choose) => {
    const comparison = choose("With", run.comparisons, (option) => earlier(option).title);
    const before = earlier(comparison);
    const cases = new Map([...before.cases, ...run.cases].map((c) => [c.id, c]));
    /** @type {Row[]} */
    const rows = [...comparison.cases].sort(byImportance).flatMap((pair) => {
      const shown = cases.get((pair.after ?? pair.before)?.case_id ?? 0);
      return shown ? [{...pair, shown, name: `${settingsText(shown.sizes)}  ${shown.label}`}] : [];
    });
    const side = (/** @type {number} */ id, /** @type {(row: Row) => Side | null} */ of) => ({
      heading: `run ${id}, µs`,
      value: (/** @type {Row} */ row) => of(row)?.median_us,
      text: (/** @type {Row} */ row) => figure(of(row)?.median_us) || (of(row)?.status ?? "–")});
    /** @type {import("report/table.js").Column<Row>[]} */
    const columns = [
      {heading: "sizes", text: (row) => settingsText(row.shown.sizes)},
      {heading: "case", text: (row) => row.shown.label},
      side(before.id, (row) => row.before), side(run.id, (row) => row.after),
      figures("ratio", (row) => row.ratio, ratioText),
      {heading: "interval", value: (row) => row.ratio_low,
        text: (row) => (row.ratio_low === null ? "" : `${ratioText(row.ratio_low)} – ${ratioText(row.ratio_high) || "∞"}`)},
      {heading: "verdict", text: (row) => row.verdict},
      {heading: "note", text: (row) => row.note ?? ""}];
    const compared = rows.some((row) => VERDICTS.has(row.verdict));
    const outcome = comparison.regression ? "Regression" : compared ? "No regression found" : "Nothing to compare";
    return [
      element("p", {className: comparison.regression ? "bad" : ""},
        `${outcome}: ${tally(rows.map((row) => row.verdict))}.`),
      ...comparison.differences.map(note),
      ratioChart(rows, comparison, `${run.title} against ${before.title}`),
      table(rows, columns, {open: (row) => open(row.shown),
        tone: (row) => (row.regression ? "bad" : row.verdict === "faster" ? "good" : "")})];
  });
}
