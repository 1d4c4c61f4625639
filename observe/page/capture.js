// The capture behind an observation: flowing text, with a node for each control, region and piece of structure.

import { frameIds } from './census.js'
import { Describer, gaugeRoles, regionRoles } from './describe.js'
import { editorAround } from './editors.js'
import { Flow } from './flow.js'
import { Generated } from './generated.js'
import { iconIn, isChosen, isSeen, stateClasses, tipOf } from './hints.js'
import { elementOf } from './identity.js'
import { extentOf, isDataTable, spansOf } from './layout.js'
import { affordanceOf } from './listeners.js'
import { nameOf, reportedName } from './names.js'
import { annotationMarks, Ordinals, shiftMark } from './numbers.js'
import { touches } from './rects.js'
import { cellRoles, controlRoles, headingLevel, isEditingHost, roleOf, tableRoles, words } from './roles.js'
import { standIn } from './standins.js'
import { shadowOf } from './tree.js'
import { imageOf } from './visible.js'
import { Walker } from './walker.js'

/** @typedef {import('./place.js').Place} Place */
/** @typedef {import('./rects.js').Rect} Rect */
/** @typedef {import('./describe.js').Described} Described */

/**
 * @typedef {object} Options
 * @property {Rect} [view] keep to this part of the viewport
 * @property {number} [root] the id of the element to start from
 * @property {boolean} [boxes]
 * @property {boolean} [urls]
 * @property {boolean} [attributes]
 * @property {boolean} [items] give each control the identifying text of its row
 */

const mediaTags = words('canvas video audio embed object')

/**
 * @param {Options} options
 */
export function capture(options) {
  return new Observer(options).result(options.root ? elementOf(options.root) : document.documentElement)
}

class Observer extends Walker {
  marksLinks = true
  #flow = new Flow(this.events)
  #cursor = 'auto'
  /** @type {Described | null} the one that the walk is in */
  #control = null
  #inTable = false
  /** @type {Element | null} */
  #root = null
  #inRow = false
  #struck = false
  #ordinals = new Ordinals()
  #generated = new Generated()

  /** @param {Options} options */
  constructor(options) {
    super(options.view ?? null)
    this.options = options
    this.nodes = new Describer(options, this.omitted)
  }

  /** @param {Element | null} root */
  result(root) {
    this.#root = root
    this.#inTable = !!root?.parentElement?.closest('table,[role=table],[role$=grid]')
    if (root) this.run(root)
    this.#flow.flush()
    const scroller = document.scrollingElement
    return this.encode({ extent: scroller && extentOf(scroller) })
  }

  /** @type {Walker['text']} */
  text(text, preserved, place) {
    if (preserved) this.#flow.verbatim(text, place, this.#struck)
    else this.#flow.words(text, place, this.#struck)
  }

  /** @type {Walker['unseenControl']} */
  unseenControl(control, outer) {
    const editor = editorAround(control)
    const face = editor ?? standIn(control)
    const clip = editor ? this.options.view : outer.clip // an editor cuts off its own field
    if (!face || outer.faded || (clip && !touches(face.getBoundingClientRect(), clip))) return
    this.#flow.leaf(this.nodes.control(control, roleOf(control), face), outer)
  }

  /** @type {Walker['element']} */
  element(element, style, place) {
    const tag = element.localName
    if (tag === 'br') {
      this.#flow.newLine()
      return
    }
    const cursor = this.#cursor
    const control = this.#control
    const inTable = this.#inTable
    const inRow = this.#inRow
    const struck = this.#struck
    this.#flow.separate(place)
    const node = this.#describe(element, style, place)
    if (node?.kind === 'cell' && this.#isScrolledAside(place)) {
      this.#cursor = cursor
      return
    }
    if (node) this.#flow.open(node, place)
    if (node) this.#inRow = node.kind === 'row'
    if (node?.kind === 'control' && controlRoles.has(/** @type {string} */ (node.role))) this.#control = node
    this.#struck = this.#generated.isStruck(element, tag, style, struck)
    if (node?.value === undefined || holdsControls(element)) this.#inside(element, style, place, node)
    if (node?.kind === 'cell' && this.#flow.isEmpty(node) && place.visible) this.#iconOf(element, place)
    if (node) this.#flow.close(node)
    if (tag === 'img' && element.hasAttribute('usemap') && place.inView) this.#areas(element, place)
    this.#flow.separate(place)
    this.#cursor = cursor
    this.#control = control
    this.#inTable = inTable
    this.#inRow = inRow
    this.#struck = struck
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   * @param {Described | null} node
   */
  #inside(element, style, place, node) {
    // A raised number must not run into the one before it: $19^99 is not $1999.
    const mark = this.#flow.isAtDigit() && place.visible && !place.faded && shiftMark(element, style)
    if (mark) this.text(mark, false, place)
    const drawn = this.#generated.around(element, place) ?? annotationMarks(place)
    if (drawn) this.text(drawn[0], false, place)
    else if (!mark && !this.#struck && node?.kind === 'control' && holdsOnly(element, node.name)) {
      this.#flow.named(/** @type {string} */ (node.name))
      return
    }
    this.children(element, style, place)
    if (drawn) this.text(drawn[1], false, place)
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   * @returns {Described | null} null for an element that only holds text
   */
  #describe(element, style, place) {
    if (!place.visible) return this.#unseenCell(element)
    const role = this.#roleHere(element)
    // What is transparent still takes clicks: row actions that show on hover, native inputs under a drawn face.
    const operable = place.inView && !(place.faded && (style.pointerEvents === 'none' || element.ariaHidden === 'true'))
    if (controlRoles.has(role) && (role !== 'listbox' || element.localName === 'select')) {
      return operable ? this.nodes.control(element, role) : null
    }
    if (place.faded) return this.#unseenCell(element)
    const affordance = operable ? this.#affordance(element, style) : ''
    if (role === 'iframe' || frameIds.has(element)) return place.inView ? this.nodes.frame(element, place) : null
    const node = this.#structure(element, role, style, place)
    if (node?.kind === 'region') return affordance === 'dropzone' ? { ...node, affordance } : node
    if (affordance && hasExtent(element, place) && !(this.#inRow && !node && resizesColumn(element))) {
      if (node && node.kind !== 'image') {
        const part = { ...node, ...this.nodes.identify(element, role), affordance }
        return node.kind === 'cell' && isChosen(element) ? { ...part, ...stateClasses(element, part) } : part
      }
      const control = this.nodes.control(element, role)
      Object.assign(control, stateClasses(element, control))
      return role === 'img' ? { ...control, affordance } : { ...control, role: affordance }
    }
    if (node) return node
    if (place.inView && (gaugeRoles.has(role) || mediaTags.has(element.localName))) {
      return { ...this.nodes.control(element, role), role: role || element.localName }
    }
    const tip = !role && place.inView && !this.#control && tipOf(element)
    if (tip) return { kind: 'image', role: 'img', name: tip }
    const noteworthy = element === this.#root ? !!this.options.root : element.getAttribute('aria-busy') === 'true'
    return noteworthy ? this.nodes.region(element, role, place) : null
  }

  /**
   * A row or cell that is not seen still places the cells that are.
   * @param {Element} element
   * @returns {Described | null}
   */
  #unseenCell(element) {
    const role = this.#inTable ? roleOf(element) : ''
    if (role === 'row') return { kind: 'row', role }
    return this.#inRow && cellRoles.has(role) ? { kind: 'cell', role, ...spansOf(element) } : null
  }

  /**
   * The element's role, where tables that only lay out the page have none.
   * @param {Element} element
   */
  #roleHere(element) {
    const role = roleOf(element)
    // A grid may lay out its declared rows with a table that has no role.
    if (element instanceof HTMLTableElement)
      this.#inTable = role ? isDataTable(element) : this.#inTable && !this.#inRow && element.rows[0]?.role === 'row'
    else if (tableRoles.has(role)) this.#inTable = true
    return this.#inTable || !(role === 'table' || role === 'row' || cellRoles.has(role)) ? role : ''
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  #affordance(element, style) {
    const inherited = this.#cursor
    // Inside a control the cursor is the control's.
    if (this.#control) {
      const kind = affordanceOf(element, '')
      return kind === 'clickable' && isFaceOf(this.#control, element) ? '' : kind
    }
    this.#cursor = style.cursor
    // An inherited pointer makes a control only of what also takes the focus: the days of a calendar, say.
    const own = this.#cursor !== inherited || (inherited === 'pointer' && element.hasAttribute('tabindex'))
    return affordanceOf(element, own ? this.#cursor : '')
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   * @returns {Described | null}
   */
  #structure(element, role, style, place) {
    if (place.pinned && !role.endsWith('dialog') && this.nodes.actsAsModal(element, role, place))
      return { ...this.nodes.region(element, role, place), role: 'dialog' }
    if (regionRoles.has(role) || (place.scrolls && !cellRoles.has(role))) return this.nodes.region(element, role, place)
    if (cellRoles.has(role)) return this.#withStates({ kind: 'cell', role, ...spansOf(element) }, element, role)
    switch (role) {
      case 'row':
        return this.#withStates({ kind: 'row', role }, element, role)
      case 'heading':
        return { kind: 'heading', role, level: headingLevel(element) }
      case 'listitem':
        if (isChosen(element)) this.nodes.chosenItem = element
        if (place.display !== 'list-item' || style.listStyleType === 'none') return null
        return { kind: 'item', role, ...this.#ordinals.markerOf(element, style) }
      case 'group':
        return nameOf(element, role) && element.localName !== 'details' ? this.nodes.region(element, role, place) : null
      case 'img': {
        const name = place.inView && !this.#control && nameOf(element, role)
        return name ? { kind: 'image', role, name } : null
      }
    }
    return null
  }

  /**
   * A row or cell gets a ref when it can be selected, opened or sorted.
   * @param {Described} node
   * @param {Element} element
   * @param {string} role
   */
  #withStates(node, element, role) {
    const stateful = element.matches('[aria-selected],[aria-expanded],[aria-sort],[role=gridcell][tabindex]')
    return stateful ? { ...node, ...this.nodes.identify(element, role) } : node
  }

  /**
   * A cell that is out of view must not make a column of what sticks out of it, as its neighbours above and below do not.
   * @param {Place} place
   */
  #isScrolledAside({ inView, box }) {
    return !inView && !!this.options.view && !!box && box.width > 1 && box.height > 1
  }

  /**
   * A cell that has nothing else to say may say it with an icon: a tick or a cross.
   * @param {Element} cell
   * @param {Place} place
   */
  #iconOf(cell, place) {
    const name = cell.firstElementChild && !place.faded && iconIn(cell, isSeen)
    if (!name) return
    // The name of a file is too long to give in every cell.
    const naming = cell.querySelector('img') ? { hint: ['icon', name] } : { name }
    this.#flow.leaf({ kind: 'image', role: 'img', ...naming }, place)
  }

  /**
   * @param {Element} image
   * @param {Place} place
   */
  #areas(image, place) {
    for (const area of /** @type {Document} */ (image.getRootNode()).querySelectorAll('area')) {
      if (!area.hasAttribute('href') || imageOf(area) !== image) continue
      this.#flow.space()
      this.#flow.leaf(this.nodes.control(area, 'link', image), place)
    }
  }
}

/**
 * @param {Element} control
 * @param {unknown} name
 * @returns {boolean} whether it holds just that text, which leaves nothing to be said of its content
 */
function holdsOnly(control, name) {
  const only = control.firstChild
  return only instanceof Text && !only.nextSibling && only.data === name && !shadowOf(control)
}

/**
 * @param {Described} control
 * @param {Element} part one in it that listens for clicks
 * @returns {boolean} whether it does so for the control: it holds all its text, or draws its tick
 */
function isFaceOf({ role, name }, part) {
  const own = reportedName(part)
  return own ? own === name : role === 'checkbox' || role === 'switch' || role === 'radio'
}

/**
 * A grid may repeat, between the cells of every row, the handle that its header has.
 * @param {Element} element
 */
function resizesColumn(element) {
  const cell = element.previousElementSibling
  return !element.firstChild && !!cell && /^(grid)?cell$/.test(roleOf(cell)) && /resiz/i.test(element.className)
}

/**
 * What is empty has no area to click.
 * @param {Element} element
 * @param {Place} place
 */
function hasExtent(element, place) {
  if (element.firstElementChild || (place.inline && element.textContent?.trim())) return true
  const { width, height } = element.getBoundingClientRect()
  return (width > 0 && height > 0) || (place.display === 'contents' && element.hasChildNodes())
}

/**
 * A composite field, such as a combobox around its input, has more to show than its value.
 * @param {Element} field
 */
function holdsControls(field) {
  return !isEditingHost(field) && !!field.querySelector('input,button,a[href],[role]')
}
