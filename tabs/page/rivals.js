// Where else a target could match. Every action by ref asks, so on a large page this reads raw text, which the browser
// gathers fast, and leaves roles, names and styles to the few places that have the right words.

import { isDeclaredItem } from '../../observe/page/items.js';
import { closest, hasMetShadow, parentOf, rootsIn } from '../../observe/page/tree.js';

/** @typedef {Document | Element | ShadowRoot} Root */

const manyChildren = 50;
const maxPlaces = 200;

/**
 * @param {Element} element
 * @param {import('./durable.js').Durable} target
 * @param {import('./identify.js').Place} place
 * @returns {Root[]} roots that hold the element and all else that the target may match
 */
export function rootsToSearch(element, target, { scope, key }) {
  if (hasMetShadow()) return rootsIn();
  const texts = key.flatMap((line) => (line.node instanceof Text ? longestWords(line.node.data) : []));
  if (scope && texts.length) {
    const places = placesOf(texts.sort((a, b) => b.length - a.length)[0], scope, '');
    const items = places?.map((place) => closest(place, isDeclaredItem));
    if (items?.every((item) => item !== null)) return outermost([scope, ...items]);
  } else if (!scope && target.name && /^(link|button)$/.test(target.role ?? '')) {
    const word = longestWords(target.name.replace(/[^\p{L}\p{N} ]+/gu, '\n'))[0]?.split(' ').sort((a, b) => b.length - a.length)[0];
    const places = word ? placesOf(word, element, 'i') : null;
    if (places) {
      const named = ['aria-label', 'title', 'alt', 'value'].map((name) => `[${name}*="${word}" i]`);
      const all = [...places, ...document.querySelectorAll(`${named.join()},[aria-labelledby]`)];
      return outermost([element, ...all.flatMap((place) => place.closest('a,area,button,input,summary,[role=link],[role=button]') ?? [])]);
    }
  }
  return [document];
}

/**
 * @param {string} data
 * @returns {string[]} its longest run that markup cannot have spaced differently, if it has one
 */
function longestWords(data) {
  const runs = data.split(/\s{2,}|[^\S ]/).map((run) => run.trim().slice(0, 40));
  return runs.filter(Boolean).sort((a, b) => b.length - a.length).slice(0, 1);
}

/** @param {Element[]} elements */
function outermost(elements) {
  const all = new Set(elements);
  return [...all].filter((element) => !closest(parentOf(element), (above) => all.has(above)));
}

/**
 * @param {string} text
 * @param {Element} own
 * @param {string} flags
 * @returns {Element[] | null} the smallest elements outside own that hold the text; null if they are many
 */
function placesOf(text, own, flags) {
  const source = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // Row 12 is not to be looked for in Row 120.
  const whole = new RegExp(`${source}(?!\\d)`, `g${flags}`);
  const pattern = /\d$/.test(text) && own.textContent?.match(whole) ? whole : new RegExp(source, `g${flags}`);
  const count = (/** @type {Element} */ element) => element.textContent?.match(pattern)?.length ?? 0;

  /** @type {Element[]} */
  const places = [];
  /**
   * @param {Element} parent
   * @param {Element | null} skipped
   * @param {number} expected how many times its other children hold the text, if that is known
   */
  const searchIn = (parent, skipped, expected) => {
    let found = 0;
    for (let child = parent.firstElementChild; child && found < expected && places.length <= maxPlaces; child = child.nextElementSibling) {
      const inChild = child === skipped || child.matches('script,style') ? 0 : count(child);
      if (inChild && searchIn(child, null, inChild) < inChild) places.push(child);
      found += inChild;
    }
    return found;
  };
  let inside = count(own);
  for (let inner = own, parent = own.parentElement; parent && inner !== document.body; inner = parent, parent = parent.parentElement) {
    const isLong = parent.children[manyChildren] !== undefined;
    inside += searchIn(parent, inner, isLong ? count(parent) - inside : Number.POSITIVE_INFINITY);
  }
  return places.length <= maxPlaces ? places : null;
}
