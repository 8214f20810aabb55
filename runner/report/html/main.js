import {casesView} from "report/cases.js";
import {comparisonView} from "report/comparison.js";
import {byTime, failed, metricsOf} from "report/data.js";
import {detailView} from "report/detail.js";
import {element, interactive, note} from "report/dom.js";
import {heatView} from "report/heatmap.js";
import {machineView} from "report/machine.js";
import {rankingView} from "report/ranking.js";
import {rooflineView} from "report/roofline.js";
import {scalingView} from "report/scaling.js";
import {axisText, plural, tally, tick} from "report/words.js";
/** @import {Context, Run} from "report/data.js" */

/** @type {[string, (context: Context) => HTMLElement | null][]} A view with nothing to show gives null. */
const VIEWS = [["Size", scalingView], ["Fastest", rankingView], ["Heat map", heatView], ["Roofline", rooflineView],
  ["Comparison", comparisonView], ["Samples", firstDetail], ["Cases", casesView], ["Machine", machineView]];

/** @param {Context} context */
function firstDetail(context) {
  const {cases} = context.run;
  const first = cases.filter((c) => c.marks?.includes("best")).pop() ?? byTime(cases)[0];
  return first ? detailView(context, first) : null;
}

/** @param {Run} run */
function header(run) {
  const statuses = run.cases.map((c) => c.status);
  const planned = run.planned !== null && run.planned > statuses.length ? ` of ${tick(run.planned)} planned` : "";
  const unverified = run.cases.filter((c) => c.marks?.includes("not verified")).length;
  const amiss = run.status !== "complete" || run.cases.some(failed);
  return element("header", {},
    element("h1", {}, run.experiment),
    run.description && element("p", {}, run.description),
    note(`${run.title} · ${run.started.slice(0, 16).replace("T", " ")} UTC · ${run.host}`),
    element("p", {className: amiss ? "bad" : "note"},
      `${run.status} · ${plural(statuses.length, "case")}${planned}`, statuses.length > 0 && `: ${tally(statuses)}`,
      unverified > 0 && ` · ${tick(unverified)} not verified`));
}

/** @param {Run[]} runs */
function showReport(runs) {
  const controls = element("div", {className: "controls"});
  const nav = element("nav");
  const main = element("main");
  nav.append(controls);
  document.body.append(nav, main);
  const linked = runs.findIndex(({id}) => location.hash === `#run=${id}`);

  interactive(controls, main, (choose) => {
    const run = choose("Run", runs, ({title}) => title, linked < 0 ? runs.length - 1 : linked);
    /** @type {Context} */
    const context = {runs, run, metric: choose("Show", metricsOf(run), axisText), open: (c) => {
      document.getElementById("detail")?.replaceWith(detailView(context, c));
      document.getElementById("detail")?.scrollIntoView({block: "nearest"});
    }};
    document.title = `${run.experiment} · runner report`;
    nav.querySelectorAll("button").forEach((button) => button.remove());
    return [header(run), ...VIEWS.map(([name, viewOf]) => {
      const view = viewOf(context);
      if (view) nav.append(element("button", {onclick: () => document.getElementById(view.id)?.scrollIntoView()}, name));
      return view;
    })];
  });
}

showReport(JSON.parse(document.getElementById("data")?.textContent ?? "[]"));
