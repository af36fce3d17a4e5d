// Changes a part of the page into its new drawing in place, so that focus, selections and what is being typed are kept.

/** These stand inside other parts, and are drawn by themselves. */
const INNER_PARTS = ["fault", "result"];
const KEYS = ["id", "data-key", "data-whole", "data-dial", "data-range", "data-name", "name"];

/**
 * Two nodes with the same one are the same thing, drawn twice.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const key = node instanceof HTMLOptionElement ? node.value : KEYS.map((name) => node.getAttribute(name)).find((it) => it !== null);
  return `${node.nodeName} ${node.getAttribute("type")} ${key ?? node.classList[0]}`;
}

/**
 * A control of the view shows what the server says. Any other keeps what the user has put into it.
 * @param {Element} old
 */
function takeValue(old) {
  if (old instanceof HTMLSelectElement) {
    old.value = (old.querySelector("option[selected]") ?? old.querySelector("option"))?.getAttribute("value") ?? "";
    delete old.dataset.was;
  } else if (old instanceof HTMLInputElement && ["checkbox", "radio"].includes(old.type)) {
    old.checked = old.defaultChecked;
  } else if (old instanceof HTMLInputElement && old.value !== old.defaultValue) {
    old.value = old.defaultValue;
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 * @param {Element | null} held
 */
function morphNode(old, fresh, held) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-whole") || INNER_PARTS.includes(old.id) || (old === held && old.getAttribute("type") === "range")) return;
  const field = old instanceof HTMLInputElement && old === document.activeElement && old !== held ? old : null;
  const [shown, isAllSelected] = [field?.value, field?.selectionStart === 0 && field.selectionEnd === field.value.length];
  const isTheUsers = (/** @type {string} */ name) => name === "open" || name === "data-was";
  old.getAttributeNames().filter((name) => !fresh.hasAttribute(name) && !isTheUsers(name)).forEach((name) => old.removeAttribute(name));
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isTheUsers(name)) old.setAttribute(name, value);
  }
  morph(old, fresh, held);
  if (old !== held && old.matches(":is([data-dial], form[data-view]) :is(input, select)")) takeValue(old);
  // Whoever has tabbed into it is about to type over it.
  if (field && isAllSelected && field.value !== shown) field.select();
}

/**
 * Gives `old` the children of `fresh`.
 * @param {Element} old
 * @param {ParentNode} fresh
 * @param {Element | null} held The control that is in the user's hands.
 */
export function morph(old, fresh, held) {
  const coming = [...fresh.childNodes].map((node) => ({ node, id: identity(node) }));
  /** @type {Map<string, number>} */
  const left = new Map();
  coming.forEach(({ id }) => left.set(id, (left.get(id) ?? 0) + 1));
  const focused = [...old.children].find((child) => child.contains(document.activeElement));
  /** @type {ChildNode | null} */
  let next = old.firstChild;
  const drop = (/** @type {ChildNode} */ node) => {
    next = node.nextSibling;
    node.remove();
  };
  for (const { node, id } of coming) {
    // Moving the node that has the focus would lose it, so those in its way go instead.
    const isFocusedNext = focused && next && identity(focused) === id && left.get(id) === 1
      && next.compareDocumentPosition(focused) & Node.DOCUMENT_POSITION_FOLLOWING;
    while (next && (isFocusedNext ? next !== focused : !left.get(identity(next)))) drop(next);
    left.set(id, (left.get(id) ?? 1) - 1);
    if (next && identity(next) === id) {
      morphNode(next, node, held);
      next = next.nextSibling;
    } else {
      old.insertBefore(node, next);
    }
  }
  while (next) drop(next);
}
