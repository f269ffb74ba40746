// Makes the page match a newer drawing of itself while keeping the elements that are already
// there, and with them whatever was typed, focused, scrolled or opened. What `keep` names is left
// as it is, and what `stays` names is not removed when the drawing no longer has it.

const keyOf = (node) => node.getAttribute?.("id") ?? node.getAttribute?.("data-key") ?? null;

export function morph(shown, drawn, keep, stays = () => false) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== drawn.nodeValue) shown.nodeValue = drawn.nodeValue;
  } else if (!keep(shown)) {
    morphAttributes(shown, drawn);
    morphChildren(shown, drawn, keep, stays);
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

function morphChildren(shown, drawn, keep, stays) {
  const spare = new Set(shown.childNodes);
  const pairs = [...drawn.childNodes].map((child) => {
    const match = findMatch(spare, child);
    spare.delete(match);
    return [match, child];
  });
  // The leftovers go first: moving an element past one would take the focus from it.
  // Not `remove()`, which a form's button named "remove" hides.
  for (const leftover of spare) if (!stays(leftover)) shown.removeChild(leftover);
  let next = shown.firstChild;
  for (const [match, child] of pairs) {
    if (match && match === next) next = next.nextSibling;
    else shown.insertBefore(match ?? child, next);
    if (match) morph(match, child, keep, stays);
  }
}

function findMatch(spare, child) {
  const key = keyOf(child);
  for (const node of spare) {
    if (node.nodeName === child.nodeName && keyOf(node) === key) return node;
  }
  return null;
}
