// A chart is one SVG that holds its own title and legend, so that it can be saved and used without the page.
import {distinct} from "report/data.js";
import {element} from "report/dom.js";
import {tick} from "report/words.js";
/** @import {Case, Context, Estimate} from "report/data.js" */
/** @import {Markish, PlotOptions} from "@observablehq/plot" */

export const WIDE = 1120;
export const HALF = 550;
export const INK = "#1c2330";
export const FAINT = "#5d6778";
export const RED = "#d55e00";

// Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
export const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", RED, "#6f4c9b", "#8c6d31", "#777777"];

const LETTER = 6.8;  // a generous width in pixels: text cannot be measured before it is on the page
const LINE = 18;
const MOST_CAPPED = 500;  // caps on thousands of intervals are slow to draw, and run together

/** @typedef {Map<string, string>} Legend Colours by name. */

/**
 * @param {string[]} names
 * @returns {Legend}
 */
export function coloursFor(names) {
  return new Map(distinct(names, String).map((name, i) => [name, COLOURS[i % COLOURS.length]]));
}

/**
 * The room that the longest of `labels` needs, up to `most` pixels.
 * @param {string[]} labels
 * @param {number} most
 */
export function roomFor(labels, most) {
  return Math.min(most, 16 + LETTER * labels.reduce((longest, label) => Math.max(longest, label.length), 0));
}

/**
 * A logarithmic axis where the values span more than a factor of `span`, else a linear one from zero.
 * @param {number[]} values
 * @param {number} span
 */
export function scaleFor(values, span) {
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  const log = least > 0 && values.some((value) => value > span * least);
  return {type: /** @type {"log" | "linear"} */ (log ? "log" : "linear"), zero: !log, grid: true, nice: true,
    tickFormat: least < 1e-3 && least > 0 ? "~e" : log ? "," : tick};
}

/**
 * Vertical lines over the intervals of those that have one.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Estimate | null | undefined} estimateOf
 * @param {import("@observablehq/plot").RuleXOptions} options
 */
export function intervals(items, estimateOf, options) {
  return Plot.ruleX(items.filter((item) => estimateOf(item)?.length === 3), {
    y1: (item) => estimateOf(item)?.[1], y2: (item) => estimateOf(item)?.[2], marker: items.length < MOST_CAPPED && "tick",
    ...options});
}

/**
 * @param {string} words
 * @param {import("@observablehq/plot").TextOptions} options
 */
function caption(words, options) {
  return Plot.text([words], {frameAnchor: "top-left", text: String, ...options});
}

/**
 * @param {string} name
 * @param {string} url
 */
function download(name, url) {
  element("a", {download: name.replace(/[^\p{L}\p{N}.]+/gu, "-"), href: url}).click();
}

/**
 * @param {Element} svg
 * @param {string} name
 */
function saveButtons(svg, name) {
  const url = () => `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  const savePng = async () => {
    const image = element("img", {src: url()});
    await image.decode();
    const canvas = element("canvas", {width: 2 * image.width, height: 2 * image.height});
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    download(`${name}.png`, canvas.toDataURL());
  };
  return element("div", {className: "save"},
    element("button", {onclick: () => download(`${name}.svg`, url())}, "Save SVG"),
    element("button", {onclick: savePng}, "Save PNG"));
}

/**
 * @param {{title: string, subtitle?: string, legend?: Legend, open?: Context["open"]}} frame With `open`, the
 *   marks that have a tip must be of cases.
 * @param {PlotOptions & {width: number, height: number, marks: Markish[]}} options `height` is that below the
 *   legend.
 */
export function chart({title, subtitle = "", legend = new Map(), open}, options) {
  const {width, marginLeft = 64} = options;
  const fit = {lineWidth: width / 12, textOverflow: /** @type {const} */ ("ellipsis")};
  /** @type {{x: number, y: number, words: string, style: object}[]} */
  const lines = [{x: 0, y: 2, words: title, style: {fontSize: 13, fontWeight: 600, ...fit, lineWidth: width / 13}},
    {x: 0, y: 2 + LINE, words: subtitle, style: {fill: FAINT, ...fit}}];
  let [x, y] = [0, 6 + LINE * (subtitle ? 2 : 1)];
  for (const [name, fill] of legend) {
    const room = roomFor([name], width) + 14;
    if (x > 0 && x + room > width) [x, y] = [0, y + LINE];
    lines.push({x, y, words: "■", style: {fill}}, {x: x + 14, y, words: name, style: fit});
    x += room;
  }
  const marginTop = y + (legend.size ? LINE : 0) + 10;
  const svg = Plot.plot({
    marginRight: 24, marginBottom: 44, ...options, marginLeft, marginTop, height: options.height + marginTop,
    ariaLabel: title, style: {fontSize: "12px", color: INK, background: "white"},
    x: {labelOffset: 38, labelAnchor: "center", labelArrow: "none", ...options.x},
    y: {labelAnchor: "center", labelArrow: "none", ...options.y},
    marks: [...lines.map((at) => caption(at.words, {dx: at.x - marginLeft, dy: at.y - marginTop, ...at.style})),
      ...options.marks]});
  // Plot holds the datum under the pointer as the chart's value.
  svg.addEventListener("click", () => svg.value && open?.(/** @type {Case} */ (svg.value)));
  return element("figure", {}, svg, saveButtons(svg, title));
}

/**
 * Dashed lines at the peaks that apply to the cases, with their values for the scale.
 * @param {Context} context
 * @param {Case[]} cases
 * @param {"x" | "y"} axis
 */
export function peaksFor({run, metric: {key, unit}}, cases, axis) {
  if (key !== "bandwidth" && key !== "flops") return {values: [], marks: []};
  const models = distinct(cases.filter((c) => key === "flops" || c.share !== undefined), (c) => c.device);
  const values = distinct(run.devices.filter((d) => models.includes(d.name)), (d) => d[key] ?? 0).filter(Boolean);
  const line = {stroke: FAINT, strokeDasharray: "5 4"};
  const label = {fill: FAINT, stroke: "white", dy: axis === "y" ? -8 : -12,
    text: (/** @type {number} */ peak) => `${key === "flops" ? "float32 " : ""}peak ${tick(Math.round(peak))} ${unit}`};
  return {values, marks: axis === "y"
    ? [Plot.ruleY(values, line), Plot.text(values, {y: Number, frameAnchor: "left", dx: 6, ...label})]
    : [Plot.ruleX(values, line), Plot.text(values, {x: Number, frameAnchor: "top", ...label})]};
}
