// Strings enter the page only as text nodes, so nothing that a user wrote is ever parsed as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {string} words */
export function note(words) {
  return element("p", {className: "note"}, words);
}

/** @param {Child[]} children */
export function panels(...children) {
  return element("div", {className: "panels"}, ...children);
}

/**
 * Those with no value are left out.
 * @param {[string, string | number | null | undefined][]} pairs
 */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => String(value ?? "").trim() !== "");
  const terms = known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]);
  return element("dl", {className: "half"}, ...terms);
}

/**
 * Asks the reader to pick an option, and gives the one that is picked now.
 * @typedef {<T>(label: string, options: T[], nameOf: (option: T) => string, first?: number) => T} Choose
 */

/**
 * Fills `controls` and `body`, and does so again whenever the reader makes a choice.
 * @param {HTMLElement} controls
 * @param {HTMLElement} body
 * @param {(choose: Choose) => Child[]} draw
 */
export function interactive(controls, body, draw) {
  /** @type {Map<string, string>} */
  const chosen = new Map();
  const redraw = (focused = "") => {
    controls.querySelectorAll("label").forEach((label) => label.remove());
    const children = draw((label, options, nameOf, first = 0) => {
      const names = options.map(nameOf);
      const kept = names.findIndex((name) => name === chosen.get(label));
      const index = kept < 0 ? first : kept;
      if (options.length < 2) return options[0];
      const select = element("select", {name: label});
      for (const name of names) select.add(new Option(name));
      select.selectedIndex = index;
      select.onchange = () => {
        chosen.set(label, names[select.selectedIndex]);
        redraw(label);
      };
      controls.append(element("label", {}, label, select));
      if (label === focused) select.focus({preventScroll: true});
      return options[index];
    });
    body.replaceChildren(...children.filter((child) => child instanceof Node));
  };
  redraw();
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {(choose: Choose) => Child[]} draw
 */
export function section(id, heading, draw) {
  const controls = element("div", {className: "controls"}, element("h2", {}, heading));
  const body = element("div");
  interactive(controls, body, draw);
  return element("section", {id}, controls, body);
}
