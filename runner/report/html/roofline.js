// Arithmetic against its intensity, below the device's two limits.
import {FAINT, WIDE, chart, coloursFor} from "report/chart.js";
import {groupBy} from "report/data.js";
import {note, section} from "report/dom.js";
import {conditionsText, namesIn, tick, tipText} from "report/words.js";
/** @import {Context, Device} from "report/data.js" */

/**
 * @param {Device | undefined} device
 * @param {number[]} intensities
 */
function roofOf(device, intensities) {
  const {bandwidth, flops} = device ?? {};
  if (!bandwidth || !flops) return [];
  const ridge = flops / bandwidth;
  const left = intensities.reduce((a, b) => Math.min(a, b), ridge / 8) / 2;
  const right = intensities.reduce((a, b) => Math.max(a, b), ridge * 4) * 2;
  const middle = Math.sqrt(left * ridge);
  const label = {fill: FAINT, textAnchor: /** @type {const} */ ("end"), dy: -10};
  return [
    Plot.line([[left, left * bandwidth], [ridge, flops], [right, flops]], {stroke: FAINT, strokeWidth: 2}),
    Plot.text([[middle, middle * bandwidth]], {...label, text: () => `memory: ${tick(Math.round(bandwidth))} GB/s`}),
    Plot.text([[right, flops]], {...label, text: () => `float32: ${tick(Math.round(flops))} GFLOP/s`})];
}

/** @param {Context} context */
export function rooflineView({run, open}) {
  const models = [...groupBy(run.cases.filter((c) => c.leads && c.intensity), (c) => c.device)];
  if (models.length === 0) return null;
  const {series} = namesIn(run);
  const colours = coloursFor(run.cases.map(series));

  return section("roofline", "Roofline", (choose) => {
    const [model, cases] = choose("Device", models, ([name]) => name);
    const device = cases.some((c) => c.share) ? run.devices.find(({name}) => name === model) : undefined;
    const roof = roofOf(device, cases.map((c) => c.intensity ?? 1));
    const legend = new Map(cases.map((c) => [series(c), colours.get(series(c)) ?? FAINT]));
    const axis = {type: /** @type {const} */ ("log"), grid: true, tickFormat: ",", inset: 18};
    return [
      chart({title: `${run.kernel}: roofline`, subtitle: conditionsText(cases), legend, open}, {
        width: WIDE, height: 320, marginLeft: 76, color: {type: "identity"},
        x: {label: "Intensity (FLOP/byte)", ...axis, nice: roof.length === 0},
        y: {label: "Arithmetic (GFLOP/s)", ...axis, nice: roof.length === 0},
        marks: [roof, Plot.dot(cases, {x: "intensity", y: (c) => c.flops[0], r: 5, stroke: "white",
          fill: (c) => colours.get(series(c)), tip: true,
          title: (c) => tipText(c, {key: "flops", name: "", unit: "GFLOP/s"})})]}),
      note("The fastest case of each variant and size, by the bytes and operations that the kernel declares. " +
        (roof.length ? "Data in the cache, or tensor cores, can lift a case above the roof." : "No peaks are known for it."))];
  });
}
