// Brings a page into line with a newer copy, node by node. A node that stays keeps what the reader has done
// to it: its focus, selection, scrolling and half-typed text. The browser keeps it in its place on the screen.

export function update(shown, fresh) {
  const focused = document.activeElement;
  updateNode(shown, fresh);
  // A node that is moved loses the focus.
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function updateNode(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  updateAttributes(shown, fresh);
  updateChildren(shown, fresh);
}

function updateAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // What is open is the reader's choice.
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

function updateChildren(shown, fresh) {
  const unmatched = new Map();
  for (const child of shown.childNodes) {
    if (!unmatched.has(keyOf(child))) unmatched.set(keyOf(child), []);
    unmatched.get(keyOf(child)).push(child);
  }
  const children = [...fresh.childNodes].map((child) => {
    const match = unmatched.get(keyOf(child))?.shift();
    if (match) updateNode(match, child);
    return match ?? child;
  });
  for (const gone of [...unmatched.values()].flat()) gone.remove();
  arrange(shown, children);
}

// Only elements are kept from moving. Text between them may move at no cost.
function arrange(parent, children) {
  const elements = children.filter((child) => child.nodeType === Node.ELEMENT_NODE);
  const staying = longestInOrder(elements.filter((element) => element.parentNode === parent), parent);
  let following = null;
  for (const child of children.toReversed()) {
    const isInPlace = child.parentNode === parent && child.nextSibling === following;
    if (!isInPlace && !staying.has(child)) parent.insertBefore(child, following);
    following = child;
  }
}

// The most elements that are in the right order already, so that a row that changes place moves alone.
function longestInOrder(elements, parent) {
  const places = new Map([...parent.children].map((element, place) => [element, place]));
  const ends = [];
  for (const element of elements) {
    const place = places.get(element);
    const length = ends.findLastIndex((end) => end.place < place) + 1;
    ends[length] = { element, place, before: ends[length - 1] };
  }
  const staying = new Set();
  for (let link = ends.at(-1); link; link = link.before) staying.add(link.element);
  return staying;
}

// Whatever may come, go or change places among its like has an id or a `data-key`.
function keyOf(node) {
  return `${node.nodeName} ${node.id || node.dataset?.key || ""}`;
}
