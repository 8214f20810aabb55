// What html_test.cpp does in the browser. It is added to a report, and leaves its findings in the page.

/** @type {string[]} */
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("securitypolicyviolation", (event) => errors.push(`tried to load ${event.blockedURI}`));

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @param {string} selector
 * @param {string} value
 */
function enter(selector, value) {
  const control = /** @type {HTMLInputElement} */ (all(selector)[0]);
  control.value = value;
  control.dispatchEvent(new Event(control.tagName === "SELECT" ? "change" : "input"));
}

/** @type {Record<string, (selector: string, words: string) => unknown>} */
const ACTIONS = {
  texts: (selector) => all(selector).map((found) => found.textContent),
  count: (selector) => all(selector).length,
  enter,
  click: (selector, words) => all(selector).find((found) => found.textContent?.includes(words))?.click(),
  // Every option of every menu, each from the page as the choice before left it.
  tryAll(selector) {
    for (const name of all(selector).map((menu) => menu.getAttribute("name"))) {
      const menu = `${selector}[name="${name}"]`;
      for (const option of all(`${menu} option`)) enter(menu, /** @type {HTMLOptionElement} */ (option).value);
    }
  },
};

addEventListener("load", () => {
  const found = /** @type {unknown[]} */ ([]);
  try {
    for (const [action, selector, words] of JSON.parse(all("#steps")[0].textContent ?? ""))
      found.push(ACTIONS[action](selector, words) ?? null);
  } catch (error) {
    errors.push(String(error));
  }
  const findings = JSON.stringify({errors, found}).replaceAll("<", "\\u003c");
  document.body.replaceChildren(Object.assign(document.createElement("script"),
    {type: "application/json", id: "findings", textContent: findings}));
});
