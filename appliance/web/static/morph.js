// Makes the page match a newer drawing of itself while keeping the elements that are already
// there, and with them whatever was typed, focused, scrolled or opened.

const keyOf = (node) => node.getAttribute?.("id") ?? node.getAttribute?.("data-key") ?? null;

export function morph(shown, drawn, keep) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== drawn.nodeValue) shown.nodeValue = drawn.nodeValue;
  } else if (!keep(shown)) {
    morphAttributes(shown, drawn);
    morphChildren(shown, drawn, keep);
  }
}

function morphAttributes(shown, drawn) {
  for (const name of shown.getAttributeNames()) {
    if (!drawn.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of drawn.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

function morphChildren(shown, drawn, keep) {
  const spare = new Set(shown.childNodes);
  const pairs = [...drawn.childNodes].map((child) => {
    const match = findMatch(spare, child);
    spare.delete(match);
    return [match, child];
  });
  // The leftovers go first: moving an element past one would take the focus from it.
  // Not `remove()`, which a form's button named "remove" hides.
  for (const leftover of spare) shown.removeChild(leftover);
  let next = shown.firstChild;
  for (const [match, child] of pairs) {
    if (match && match === next) next = next.nextSibling;
    else shown.insertBefore(match ?? child, next);
    if (match) morph(match, child, keep);
  }
}

function findMatch(spare, child) {
  const key = keyOf(child);
  for (const node of spare) {
    if (node.nodeName === child.nodeName && keyOf(node) === key) return node;
  }
  return null;
}
