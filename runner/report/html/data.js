// The data that html_data.cpp writes. Times are in microseconds, rates in 10^9 a second.

/** @typedef {number[]} Estimate A figure, then the ends of its 95% interval where it has one. */
/** @typedef {[string, string][]} Settings */

/**
 * @typedef {object} Case
 * @property {number} id
 * @property {number} history The same for the cases of different runs that `runner compare` matches.
 * @property {string} variant
 * @property {string} label The variant with what the experiment declared for it.
 * @property {string} device The model.
 * @property {Settings} sizes
 * @property {Settings} params
 * @property {string} status
 * @property {string} cache
 * @property {string} inputs
 * @property {{taken: number, kept: string}} samples JSON of triples: place, nanoseconds, 2 * use + disturbed.
 * @property {string} [block]
 * @property {string} [grid]
 * @property {string} [message]
 * @property {string} [timer]
 * @property {string} [reference]
 * @property {string} [compiler]
 * @property {string} [throttle]
 * @property {number} [registers]
 * @property {number} [shared]
 * @property {number} [spills]
 * @property {number} [occupancy]
 * @property {number} [joules]
 * @property {string[]} [marks]
 * @property {boolean} [leads] The fastest of its variant, size and device model.
 * @property {Estimate} [time]
 * @property {Estimate | null} [bandwidth]
 * @property {Estimate | null} [flops]
 * @property {Estimate | null} [items]
 * @property {number} [count]
 * @property {number} [rounds]
 * @property {number} [least]
 * @property {number} [mean]
 * @property {number} [most]
 * @property {number} [speedup]
 * @property {number} [share] Of the device's peak bandwidth, where that applies.
 * @property {number} [intensity] Operations for each byte.
 */

/**
 * @typedef {object} Device
 * @property {string} label
 * @property {string} host
 * @property {string} name
 * @property {string} arch
 * @property {string} driver
 * @property {number | null} processors
 * @property {number | null} clock_khz
 * @property {number | null} memory_bytes
 * @property {number | null} cache_bytes
 * @property {number | null} bandwidth The peak.
 * @property {number | null} flops The peak, in float32.
 */

/**
 * As in `runner compare --format json`.
 * @typedef {{case_id: number, status: string, median_us: number | null}} Side
 * @typedef {{before: Side | null, after: Side | null, ratio: number | null, ratio_low: number | null,
 *   ratio_high: number | null, verdict: string, regression: boolean, note: string | null}} Pair
 * @typedef {{before: {run_id: number}, threshold: number, confidence: number, regression: boolean,
 *   differences: string[], cases: Pair[]}} Comparison
 */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} title
 * @property {string} uuid
 * @property {string} experiment
 * @property {string} description
 * @property {string} kernel
 * @property {string} status
 * @property {string} started
 * @property {number | null} planned
 * @property {number | null} rerun_of
 * @property {string} host
 * @property {string} cpu
 * @property {string} os
 * @property {string} runner
 * @property {string} file
 * @property {string | null} text
 * @property {string[]} overrides
 * @property {Device[]} devices
 * @property {Comparison[]} comparisons With earlier runs, nearest first.
 * @property {Case[]} cases
 */

/** @typedef {{key: "items" | "bandwidth" | "flops" | "time", name: string, unit: string}} Metric */

/**
 * What every view is drawn from.
 * @typedef {object} Context
 * @property {Run[]} runs
 * @property {Run} run
 * @property {Metric} metric
 * @property {(shown: Case) => void} open Shows the case's samples and history.
 */

/** @type {Metric[]} */
const METRICS = [
  {key: "items", name: "Throughput", unit: "G items/s"},
  {key: "bandwidth", name: "Bandwidth", unit: "GB/s"},
  {key: "flops", name: "Arithmetic", unit: "GFLOP/s"},
  {key: "time", name: "Median time", unit: "µs"},
];

/**
 * The most telling first: bandwidth where a peak bounds it, or where the items are few and large.
 * @param {Run} run
 */
export function metricsOf({cases}) {
  const bounded = cases.some((c) => c.share) && cases.every((c) => (c.share ?? 0) <= 1);
  const bulky = cases.some((c) => c.items && c.items[0] < 1e-3);
  const leads = (/** @type {Metric} */ {key}) => Number((bounded || bulky) && key === "bandwidth");
  return METRICS.filter(({key}) => key === "time" || cases.some((c) => c[key])).sort((a, b) => leads(b) - leads(a));
}

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 * @returns {Map<K, T[]>} In the order in which the keys first appear.
 */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
export function distinct(items, keyOf) {
  return [...new Set(items.map(keyOf))];
}

/**
 * @param {Settings} settings
 * @param {string} name
 */
export function setting(settings, name) {
  return settings.find(([key]) => key === name)?.[1];
}

/**
 * The names of the sizes in which the cases differ.
 * @param {Case[]} cases
 */
export function variedSizes(cases) {
  const varied = (cases[0]?.sizes ?? []).filter(([name, value]) => cases.some((c) => setting(c.sizes, name) !== value));
  return varied.map(([name]) => name);
}

/**
 * The fastest first, and those with no time last.
 * @param {Case[]} cases
 */
export function byTime(cases) {
  const time = (/** @type {Case} */ c) => c.time?.[0] ?? Number.MAX_VALUE;
  return [...cases].sort((a, b) => time(a) - time(b));
}

/** @param {Case} c */
export function failed(c) {
  return c.status !== "ok" && c.status !== "skipped";
}
