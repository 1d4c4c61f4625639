// ARIA roles, as Chrome's accessibility tree gives them.

import { ariaOf, orDeclaring } from './internals.js'
import { closest, parentOf } from './tree.js'

/** @param {string} list */
export const words = (list) => new Set(list.split(/\s+/))

/** Roles that a person operates. */
export const controlRoles = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`)

export const tableRoles = words('table grid treegrid')
export const cellRoles = words('cell gridcell columnheader rowheader')

const otherRoles = words(`alert alertdialog application article banner blockquote caption cell code columnheader
  complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell group
  heading img insertion list listitem log main mark marquee math menu menubar meter navigation note paragraph
  progressbar radiogroup region row rowgroup rowheader scrollbar search separator status strong subscript superscript
  table tablist tabpanel term time timer toolbar tooltip tree treegrid`)

const roleSynonyms = new Map([
  ['image', 'img'],
  ['directory', 'list'],
  ['doc-backlink', 'link'],
  ['doc-biblioref', 'link'],
  ['doc-glossref', 'link'],
  ['doc-noteref', 'link'],
])

/** @param {string} list pairs written key:value */
const pairs = (list) => new Map([...words(list)].map((pair) => /** @type {[string, string]} */ (pair.split(':'))))

const tagRoles = pairs(`article:article aside:complementary blockquote:blockquote button:button caption:caption
  code:code dd:definition del:deletion details:group dialog:dialog dt:term em:emphasis fieldset:group figure:figure
  form:form h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator iframe:iframe frame:iframe
  ins:insertion li:listitem main:main mark:mark math:math menu:list meter:meter nav:navigation ol:list optgroup:group
  option:option output:status p:paragraph progress:progressbar search:search strong:strong sub:subscript
  sup:superscript table:table tbody:rowgroup textarea:textbox tfoot:rowgroup thead:rowgroup time:time tr:row ul:list`)

const inputRoles = pairs(`button:button checkbox:checkbox color:button file:button image:button number:spinbutton
  radio:radio range:slider reset:button search:searchbox submit:button`)

const fieldTags = words('input select textarea')
const sectioning = words('article aside main nav section')

/**
 * @param {Element} element
 * @returns {string} its role; '' for an element that has none, and 'iframe' for a frame
 */
export function roleOf(element) {
  const declared = ariaOf(element, 'role')
  if (!declared) return implicitRole(element)
  for (const token of declared.toLowerCase().split(/\s+/)) {
    const role = roleSynonyms.get(token) ?? token
    if (role === 'generic') return ''
    if (controlRoles.has(role)) return role
    if (role === 'row' && element.firstElementChild?.role === 'row') return 'rowgroup'
    // A field that is called an alert can still be typed in.
    if (otherRoles.has(role)) return fieldTags.has(element.localName) ? implicitRole(element) : role
    if (role === 'none' || role === 'presentation') {
      // What takes focus cannot shed its role.
      const implicit = implicitRole(element)
      return controlRoles.has(implicit) || element.hasAttribute('tabindex') ? implicit : ''
    }
  }
  return implicitRole(element)
}

/** The tags whose role depends on more than the tag. */
const variableTags = pairs(`link:a,area button:input,summary checkbox:input radio:input slider:input spinbutton:input
  searchbox:input combobox:input,select listbox:select textbox:input,body,[contenteditable] img:img,svg region:section
  banner:header contentinfo:footer cell:td gridcell:td columnheader:th rowheader:th`)

/**
 * @param {string} role
 * @returns {string} a selector for every element that may have the role
 */
export function selectorForRole(role) {
  const tags = [...tagRoles].filter(([, tagRole]) => tagRole === role).map(([tag]) => tag)
  return [orDeclaring('[role]'), ...tags, variableTags.get(role) ?? []].flat().join()
}

/** @param {Element} element */
function implicitRole(element) {
  const tag = element.localName
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : ''
    case 'input':
      return inputRole(/** @type {HTMLInputElement} */ (element))
    case 'select': {
      const select = /** @type {HTMLSelectElement} */ (element)
      return select.size > 1 || (select.multiple && select.size !== 1) ? 'listbox' : 'combobox'
    }
    case 'textarea':
      // One that nobody can reach is a script's tool, for measuring text or for an input method.
      return element.matches('[readonly][aria-hidden=true][tabindex="-1"]') ? '' : 'textbox'
    case 'summary':
      return element.parentElement?.localName === 'details' ? 'button' : ''
    case 'img':
      return element.getAttribute('alt') === '' && !isLabelled(element) ? '' : 'img'
    case 'svg':
      return isLabelled(element) || element.querySelector(':scope > title') ? 'img' : ''
    case 'section':
      return isLabelled(element) ? 'region' : ''
    case 'header':
    case 'footer':
      if (closest(parentOf(element), (above) => sectioning.has(above.localName))) return ''
      return tag === 'header' ? 'banner' : 'contentinfo'
    case 'td':
      return element.closest('table')?.matches('[role=grid],[role=treegrid]') ? 'gridcell' : 'cell'
    case 'th':
      return headerRole(element)
  }
  return isEditingHost(element) ? 'textbox' : (tagRoles.get(tag) ?? '')
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  if (input.type === 'hidden') return ''
  const role = inputRoles.get(input.type) ?? 'textbox'
  return input.list && /^(text|search|email|tel|url|number)$/.test(input.type) ? 'combobox' : role
}

/** @param {Element} cell */
function headerRole(cell) {
  const scope = cell.getAttribute('scope')?.toLowerCase()
  if (scope) return scope.startsWith('row') ? 'rowheader' : 'columnheader'
  if (cell.parentElement?.parentElement?.localName === 'thead') return 'columnheader'
  const beside = [cell.previousElementSibling, cell.nextElementSibling]
  return beside.some((other) => other?.localName === 'td' && other.hasChildNodes()) ? 'rowheader' : 'columnheader'
}

/** @param {Element} element */
function isLabelled(element) {
  return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') || element.hasAttribute('title')
}

/**
 * @param {Element} element
 * @returns {boolean} whether it is the outermost element of an editable region
 */
export function isEditingHost(element) {
  const isBody = element.localName === 'body'
  if (!isBody && !element.hasAttribute('contenteditable')) return false
  if (!(/** @type {HTMLElement} */ (element).isContentEditable)) return false
  return isBody || !element.parentElement?.isContentEditable
}

/** @param {Element} heading */
export function headingLevel(heading) {
  const level = Number(ariaOf(heading, 'aria-level') ?? heading.localName[1])
  return Number.isInteger(level) && level >= 1 ? Math.min(level, 6) : 2
}
