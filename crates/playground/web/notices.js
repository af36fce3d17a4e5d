// What the page says of its own accord. All of it is put in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * What stands between backticks is code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split("`").map((part, at) => (at % 2 === 1 ? element("code", {}, part) : part));
}

/**
 * @param {string} title
 * @param {string} advice
 */
export function problem(title, advice) {
  return element("div", { className: "problem", role: "alert" }, element("strong", {}, title), element("p", {}, ...sentence(advice)));
}

/** @param {Element | string} notice */
export function tell(notice) {
  const shown = typeof notice === "string" ? element("p", { className: "news" }, ...sentence(notice)) : notice;
  document.getElementById("notice")?.replaceChildren(shown);
  document.getElementById("notice")?.scrollIntoView({ block: "nearest" });
  return shown;
}
