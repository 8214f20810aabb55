// Every case of the run, with failures and their messages.
import {distinct, failed, groupBy, variedSizes} from "report/data.js";
import {section} from "report/dom.js";
import {figures, table} from "report/table.js";
import {figure, intervalText, percent, settingsText, speedupText} from "report/words.js";
/** @import {Case, Context} from "report/data.js" */

/** @param {Context} context */
export function casesView({run, open}) {
  const several = distinct(run.cases, (c) => c.device).length > 1;
  const varied = variedSizes(run.cases);
  /** @type {import("report/table.js").Column<Case>[]} */
  const columns = [
    figures("case", (c) => c.id, String),
    {heading: "sizes", text: (c) => settingsText(c.sizes.filter(([name]) => varied.length === 0 || varied.includes(name)))},
    {heading: "device", text: (c) => (several ? c.device : "")},
    {heading: "variant", text: (c) => c.variant},
    {heading: "params", text: (c) => settingsText(c.params)},
    {heading: "block", text: (c) => c.block},
    {heading: "status", text: (c) => c.status},
    figures("median µs", (c) => c.time?.[0], figure),
    {heading: "95% interval", text: (c) => intervalText(c.time), value: (c) => c.time?.[1]},
    figures("GB/s", (c) => c.bandwidth?.[0], figure),
    figures("of peak", (c) => c.share, percent),
    figures("GFLOP/s", (c) => c.flops?.[0], figure),
    figures("G items/s", (c) => c.items?.[0], figure),
    {heading: "speed-up", text: speedupText, value: (c) => c.speedup},
    {heading: "marks", text: (c) => c.marks?.join(", ")},
    {heading: "message", text: (c) => c.message, verbatim: true}];
  const tone = (/** @type {Case} */ c) => (failed(c) ? "bad" : c.marks?.includes("best") ? "good" : "");
  const statuses = [...groupBy(run.cases, (c) => c.status)];
  // Failures first: on a later page they would go unseen.
  const all = [...run.cases].sort((a, b) => Number(failed(b)) - Number(failed(a)));
  /** @type {[string, Case[]][]} */
  const choices = statuses.length > 1 ? [["any", all], ...statuses] : [["any", all]];
  return section("cases", "All cases", (choose) =>
    [table(choose("Status", choices, ([status]) => status)[1], columns, {open, tone})]);
}
