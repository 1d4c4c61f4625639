// Corner brackets around the element that is acted on, for a person who is watching.

import { closest } from '../../observe/page/tree.js'
import { elementAt } from './geometry.js'
import { isScriptless } from './timing.js'

const shownFor = 1000
const margin = 4

/** @type {(() => void) | undefined} */
let remove

/** @param {DOMRect} box */
function brackets({ x, y, width, height }) {
  const bar = 'linear-gradient(#f0f,#f0f)'
  const corners = ['0 0', '100% 0', '0 100%', '100% 100%']
  const bars = corners.flatMap((corner) => [
    `${bar} ${corner}/12px 3px no-repeat`,
    `${bar} ${corner}/3px 12px no-repeat`,
  ])
  const zoom = document.documentElement.currentCSSZoom ?? 1
  return `all:initial;content:'';display:block;position:fixed;z-index:2147483647;pointer-events:none;zoom:${1 / zoom};
    left:${x - margin}px;top:${y - margin}px;width:${width + 2 * margin}px;height:${height + 2 * margin}px;background:${bars}`
}

/**
 * Draws with a pseudo-element, which leaves the DOM as it is. Only above the top layer does it take an element,
 * of a kind that no search looks for.
 * @param {Element} element
 */
function draw(element) {
  const style = brackets(element.getBoundingClientRect())
  if (closest(element, (above) => above.matches(':modal,:popover-open'))) {
    const layer = Object.assign(document.createElement('template'), { popover: 'manual', ariaHidden: 'true' })
    layer.style.cssText = style
    document.documentElement.append(layer)
    layer.showPopover()
    return () => layer.remove()
  }
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(`:root::after{${style}}`)
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)
  }
}

/** @param {Element | null} element */
export function highlight(element) {
  try {
    remove?.()
    if (!element || isScriptless()) return
    remove = draw(element)
    setTimeout(remove, shownFor)
  } catch {
    // A decoration must never be why an action fails.
  }
}

/** @param {import('./geometry.js').Point} point */
export function highlightAt(point) {
  highlight(elementAt(point))
}
