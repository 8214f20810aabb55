// A table that sorts and filters all its rows, and lays out only a page of them.
import {element} from "report/dom.js";
import {naturally, plural, tick} from "report/words.js";

const PAGE = 25;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} heading
 * @property {(row: Row) => string | undefined} text
 * @property {(row: Row) => number | null | undefined} [value] A column of figures sorts by this.
 * @property {boolean} [verbatim] Keeps its lines and spaces.
 */

/**
 * Rows with no value come last either way.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>} column
 * @param {number} direction
 */
function sorted(rows, {text, value}, direction) {
  const keyed = rows.map((row) => ({row, key: value ? value(row) ?? null : text(row) || null}));
  keyed.sort(({key: a}, {key: b}) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (value ? Number(a) - Number(b) : naturally(String(a), String(b)));
  });
  return keyed.map(({row}) => row);
}

/**
 * @template Row
 * @param {Row[]} all
 * @param {Column<Row>[]} allColumns Those that are empty throughout are left out.
 * @param {{open: (row: Row) => void, tone: (row: Row) => string}} behaviour
 */
export function table(all, allColumns, {open, tone}) {
  const columns = allColumns.filter((column) => all.some(column.text));
  let ordered = all;
  let start = 0;
  /** @type {Map<Row, string> | undefined} */
  let texts;

  const matching = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return ordered;
    texts ??= new Map(all.map((row) => [row, columns.map(({text}) => text(row)).join(" ").toLowerCase()]));
    return ordered.filter((row) => words.every((word) => texts?.get(row)?.includes(word)));
  };
  const line = (/** @type {Row} */ row) => element("tr",
    {className: tone(row), tabIndex: 0, onclick: () => open(row), onkeydown: ({key}) => key === "Enter" && open(row)},
    ...columns.map(({text, value, verbatim}) =>
      element("td", {className: value ? "right" : ""}, verbatim ? element("pre", {}, text(row)) : text(row))));
  const show = (/** @type {number} */ from) => {
    const rows = matching();
    const page = rows.slice(from, from + PAGE);
    start = from;
    body.replaceChildren(...page.map(line));
    place.textContent = (rows.length > PAGE ? `${tick(from + 1)} to ${tick(from + page.length)} of ` : "") +
      plural(rows.length, "row");
    back.disabled = from === 0;
    next.disabled = from + PAGE >= rows.length;
    back.hidden = next.hidden = rows.length <= PAGE;
  };
  const headings = columns.map((column) => {
    const sort = () => {
      const ascending = heading.ariaSort !== "ascending";
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = ascending ? "ascending" : "descending";
      ordered = sorted(all, column, ascending ? 1 : -1);
      show(0);
    };
    const heading = element("th", {className: column.value ? "right" : ""},
      element("button", {onclick: sort}, column.heading));
    return heading;
  });

  const filter = element("input", {type: "search", placeholder: "Filter", ariaLabel: "Filter", oninput: () => show(0)});
  const back = element("button", {onclick: () => show(start - PAGE)}, "Previous");
  const next = element("button", {onclick: () => show(start + PAGE)}, "Next");
  const place = element("output", {className: "note"});
  const body = element("tbody");
  show(0);
  return element("div", {},
    element("div", {className: "controls"}, filter, back, next, place),
    element("div", {className: "scroll"},
      element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body)));
}

/**
 * @template Row
 * @template {number | null | undefined} Value
 * @param {string} heading
 * @param {(row: Row) => Value} value
 * @param {(value: Value) => string} write
 * @returns {Column<Row>}
 */
export function figures(heading, value, write) {
  return {heading, value, text: (row) => write(value(row))};
}
