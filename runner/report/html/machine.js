// Where the run was made, and from what.
import {distinct} from "report/data.js";
import {element, facts, note, panels, section} from "report/dom.js";
import {tick} from "report/words.js";
/** @import {Context, Device} from "report/data.js" */

/**
 * @param {Device} device
 * @returns {[string, string]}
 */
function deviceFact(device) {
  /** @type {[number | null, number, string][]} */
  const amounts = [[device.processors, 1, "processors"], [device.clock_khz, 1e3, "MHz"],
    [device.memory_bytes, 2 ** 20, "MiB of memory"], [device.cache_bytes, 2 ** 10, "KiB of cache"],
    [device.bandwidth, 1, "GB/s peak"]];
  const parts = amounts.map(([amount, unit, name]) => amount && `${tick(Math.round(amount / unit))} ${name}`);
  const words = [device.name, device.arch, device.driver && `driver ${device.driver}`, ...parts, device.host];
  return [device.label, words.filter(Boolean).join(" · ")];
}

/** @param {Context} context */
export function machineView({run}) {
  return section("machine", "Machine and experiment", () => [panels(
    facts([...run.devices.map(deviceFact), ["host", run.host], ["processor", run.cpu], ["system", run.os],
      ["compilers", distinct(run.cases, (c) => c.compiler).filter(Boolean).join(", ")], ["runner", run.runner],
      ["started", run.started], ["uuid", run.uuid], ["rerun of", run.rerun_of && `run ${run.rerun_of}`],
      ["settings", run.overrides.join("  ")]]),
    run.text !== null && element("div", {className: "half"}, note(run.file), element("pre", {}, run.text)))]);
}
