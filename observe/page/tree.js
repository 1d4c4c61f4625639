// The flat tree: the DOM as it is rendered, through slots and shadow roots. Nothing here recurses, as pages nest deeply.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap()
let metShadow = false

/**
 * Registers closed shadow roots, which only the debugger can hand to us.
 * @param {...(ShadowRoot | null)} found
 */
export function adoptRoots(...found) {
  for (const root of found) if (root) closedRoots.set(root.host, root)
  metShadow = true
}

/**
 * @param {Element} element
 * @returns {ShadowRoot | null} its shadow root, open or adopted
 */
export function shadowOf(element) {
  const root = element.shadowRoot ?? (metShadow ? closedRoots.get(element) : null)
  if (!root || element instanceof HTMLFormElement) return null
  metShadow = true
  return root
}

/** @returns {boolean} whether any walk of this document has come upon a shadow root */
export const hasMetShadow = () => metShadow

const reliedOn = `parentNode parentElement firstChild nextSibling firstElementChild nodeType localName shadowRoot
  assignedSlot getAttribute getAttributeNames hasAttribute hasAttributes matches closest contains classList checkVisibility getBoundingClientRect
  getRootNode querySelector textContent`.split(/\s+/)

/**
 * A form's fields hide its own properties by their names. One that hides those that we rely on is left out of the
 * tree, and its children take its place.
 * @param {Node | null} node
 * @returns {node is HTMLFormElement}
 */
export function isClobbered(node) {
  return node instanceof HTMLFormElement && reliedOn.some((name) => Object.hasOwn(node, name))
}

/**
 * @param {Node} node
 * @returns {Node | null} its next sibling, even if it is a form that hides that property
 */
export function nextOf(node) {
  return node instanceof HTMLFormElement ? Reflect.get(Node.prototype, 'nextSibling', node) : node.nextSibling
}

/**
 * @param {Node} node
 * @returns {Element | null} its parent in the flat tree
 */
export function parentOf(node) {
  let parent = node.parentNode
  while (isClobbered(parent)) parent = Reflect.get(Node.prototype, 'parentNode', parent)
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null
  const root = shadowOf(parent)
  if (!root) return parent
  // assignedSlot is null under a closed root.
  const slot = /** @type {Element} */ (node).assignedSlot
  return slot ?? [...root.querySelectorAll('slot')].find((s) => s.assignedNodes().includes(node)) ?? parent
}

/**
 * @param {Node} node
 * @returns {Node[]} its children in the flat tree
 */
export function childrenOf(node) {
  /** @type {Node[]} */
  const children = []
  everyChild(node, (child) => children.push(child) > 0)
  return children
}

/**
 * Visits the children of a node in the flat tree, for as long as visit returns true.
 * @param {Node} node
 * @param {(child: Node) => boolean} visit
 * @returns {boolean} whether it got through them all
 */
export function everyChild(node, visit) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes()
    if (assigned.length) return assigned.every((child) => visit(child))
  }
  const holder = isClobbered(node) ? null : (node instanceof Element && shadowOf(node)) || node
  /** @type {Node | null} */
  let child = holder ? holder.firstChild : Reflect.get(Node.prototype, 'firstChild', node)
  for (; child; child = nextOf(child)) if (!(isClobbered(child) ? everyChild(child, visit) : visit(child))) return false
  return true
}

/**
 * @param {Node | null} node
 * @param {(element: Element) => unknown} test
 * @returns {Element | null} the node itself or its nearest flat-tree ancestor that passes
 */
export function closest(node, test) {
  let element = node instanceof Element ? node : node && parentOf(node)
  while (element && !test(element)) element = parentOf(element)
  return element
}

/**
 * @param {Node} ancestor
 * @param {Node | null} node
 * @returns {boolean} whether node is ancestor, or lies under it in the flat tree
 */
export function contains(ancestor, node) {
  if (ancestor instanceof Document) return !!node?.isConnected
  if (ancestor.contains(node)) return true
  return node?.getRootNode() !== ancestor.getRootNode() && closest(node, (element) => element === ancestor) !== null
}

/**
 * @param {Element} element
 * @param {Element | null | undefined} other
 * @returns {other is Element} whether the two have the same tag and first class, as the items of one list do
 */
export function isSameKind(element, other) {
  return other?.localName === element.localName && other.classList[0] === element.classList[0]
}

/**
 * Visits root and all under it in flat-tree order.
 * @param {Node} root
 * @param {(node: Node) => boolean | undefined} visit returns false to skip the node's children
 */
export function walk(root, visit) {
  const pending = [root]
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false || node.nodeType === Node.TEXT_NODE) continue
    const children = childrenOf(node)
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i])
  }
}

/**
 * @param {Document | Element | ShadowRoot} [scope]
 * @returns {(Document | Element | ShadowRoot)[]} scope and every shadow root under it
 */
export function rootsIn(scope = document) {
  const roots = [scope]
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT)
    for (let node = root instanceof Element ? root : walker.nextNode(); node; node = walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (node))
      if (shadow) roots.push(shadow)
    }
  }
  return roots
}

/** @returns {Element | null} the focused element, inside shadow roots too */
export function focusedElement() {
  let element = document.activeElement
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner
  return element
}

/**
 * @param {Element} element
 * @param {string} attribute one that lists ids, such as aria-labelledby
 * @returns {Element[]}
 */
export function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute)
  const root = element.getRootNode()
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return []
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? [])
}

/** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} by root, until the page can next run */
const labelsByRoot = new Map()

/**
 * As element.labels, which searches the whole document each time.
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function nativeLabels(element) {
  if (!('labels' in element) && !element.localName.includes('-')) return []
  const root = /** @type {ParentNode} */ (element.getRootNode())
  let labels = labelsByRoot.get(root)
  if (!labels) {
    // The browser keeps this list until the document changes.
    const all = root instanceof Document ? root.getElementsByTagName('label') : root.querySelectorAll('label')
    labels = Map.groupBy(all, (label) => label.control)
    labelsByRoot.set(root, labels)
    Promise.resolve().then(() => labelsByRoot.clear())
  }
  return labels.get(element) ?? []
}
