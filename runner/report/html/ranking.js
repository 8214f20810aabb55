// The fastest cases of one size.
import {INK, WIDE, chart, coloursFor, peaksFor, roomFor} from "report/chart.js";
import {byTime, groupBy} from "report/data.js";
import {note, section} from "report/dom.js";
import {axisText, conditionsText, figure, namesIn, plural, speedupText, tick, tipText} from "report/words.js";
/** @import {Case, Context} from "report/data.js" */

const FASTEST_SHOWN = 12;

/** @param {Context} context */
export function rankingView(context) {
  const {run, metric, open} = context;
  const names = namesIn(run);
  const sizes = [...groupBy(run.cases.filter((c) => c[metric.key]), names.size)];
  if (sizes.length === 0) return null;
  const colours = coloursFor(run.cases.map(names.series));

  return section("ranking", "Fastest cases", (choose) => {
    const [size, all] = choose("Size", sizes, ([name]) => name, sizes.length - 1);
    const cases = byTime(all).filter((c, place) => place < FASTEST_SHOWN || c.leads);
    const labels = new Map(cases.map((c) => [c.id, c.label]));
    const part = (/** @type {number} */ i) => (/** @type {Case} */ c) => c[metric.key]?.[i];
    const end = (/** @type {Case} */ c) => part(2)(c) ?? part(0)(c);
    const words = (/** @type {Case} */ c) => [figure(part(0)(c)), speedupText(c), ...c.marks ?? []]
      .filter(Boolean).join(" · ");
    const peaks = peaksFor(context, cases, "x");
    const marginLeft = roomFor([...labels.values()], 460);
    return [
      chart({title: `${run.kernel} ${size}`, subtitle: conditionsText(cases), open}, {
        width: WIDE, height: 48 + 26 * cases.length, marginLeft, marginRight: roomFor(cases.map(words), 360),
        color: {type: "identity"},
        x: {label: axisText(metric), grid: true, zero: true, tickFormat: tick},
        y: {type: "band", domain: [...labels.keys()], padding: 0.25},
        marks: [peaks.marks,
          Plot.axisY({label: null, tickSize: 0, tickFormat: (id) => labels.get(id), lineWidth: marginLeft / 12,
            textOverflow: "ellipsis-middle"}),
          Plot.barX(cases, {x: part(0), y: "id", fill: (c) => colours.get(names.series(c)),
            title: (c) => tipText(c, metric), tip: true}),
          Plot.ruleY(cases.filter(part(2)), {x1: part(1), x2: part(2), y: "id", stroke: INK, marker: "tick"}),
          Plot.text(cases, {x: end, y: "id", text: words, textAnchor: "start", dx: 8, fill: INK, stroke: "white"})]}),
      note((cases.length < all.length ? `${cases.length} of ${plural(all.length, "timed case")}. ` : "") +
        "Whiskers are 95% intervals; × is the speed-up over the fastest baseline; a tie cannot be told from the best.")];
  });
}
