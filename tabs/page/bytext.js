// Finds elements by their text. The rendered text of an element is costly, so raw text nodes say where to look.

import { childrenOf, closest, parentOf, shadowOf } from '../../observe/page/tree.js';
import { opaqueTags, textOf, tidy } from '../../observe/page/visible.js';
import { bare, nameMatcher, quickTidy } from './match.js';
import { textSieve, withAncestors } from './sieve.js';

/** A RegExp is tried across up to this many text nodes. */
const maxRun = 40;

/**
 * @param {Element} element
 * @param {number} [limit]
 * @returns {string} what it shows, or would show if it were not hidden
 */
export function ownText(element, limit) {
  const text = textOf(element, limit);
  return text || element.checkVisibility({ visibilityProperty: true }) ? text : tidy((element.textContent ?? '').slice(0, limit));
}

/**
 * @param {import('./query.js').Query} query
 * @param {import('./match.js').Pattern} pattern
 * @returns {Element[]} the smallest elements whose text matches
 */
export function byText(query, pattern) {
  const matches = nameMatcher(pattern);
  const found = new Set(pattern.regexp ? byPart(matches, query.roots.length > 1) : byWhole(query, pattern.text ?? '', matches));
  for (const input of query.select('input[type=button],input[type=submit],input[type=reset]')) {
    if (matches(/** @type {HTMLInputElement} */ (input).value)) found.add(input);
  }
  const outer = withAncestors([...found].map(parentOf));
  return [...found].filter((element) => !outer.has(element));
}

/** @param {Node} node */
function isProse(node) {
  return !closest(node, (above) => opaqueTags.has(above.localName) && above.localName !== 'select');
}

/**
 * Whether letters starts with bare(text), which is not empty. It stops at the first difference, and allocates nothing.
 * @param {string} letters
 * @param {string} text
 */
function startsWithText(letters, text) {
  let matched = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 127) return bare(text) !== '' && letters.startsWith(bare(text));
    const lower = code >= 65 && code <= 90 ? code + 32 : code;
    const counts = (lower >= 97 && lower <= 122) || (lower >= 48 && lower <= 57);
    // An accent may follow, which makes it another letter.
    if (counts && lower !== letters.charCodeAt(matched++) && !(text.charCodeAt(i + 1) > 127)) return false;
  }
  return matched > 0;
}

/**
 * An element with the wanted text starts with a text node that the wanted text starts with.
 * @param {import('./query.js').Query} query
 * @param {string} wanted
 * @param {(text: string) => boolean} matches
 */
function byWhole(query, wanted, matches) {
  const letters = bare(wanted);
  const mayHold = textSieve(query, { text: wanted });
  const limit = 2 * wanted.length + 100;
  const tried = new Set();
  const found = [];
  for (const root of query.roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const { data } = /** @type {Text} */ (node);
      if (letters ? !startsWithText(letters, data) : !data.trim() || bare(data)) continue;
      for (let element = parentOf(node); element && !tried.has(element); element = parentOf(element)) {
        tried.add(element);
        if (!mayHold(element)) continue;
        const text = ownText(element, limit);
        // A slot has no box of its own to act on.
        if (matches(text) && isProse(node)) found.push(closest(element, (above) => above.localName !== 'slot') ?? element);
        if (matches(text) || !letters.startsWith(bare(text))) break;
      }
    }
  }
  return found;
}

/**
 * Tries each text node, then each short run of them that makes up an element, from the inside out.
 * @param {(text: string) => boolean} matches
 * @param {boolean} hasShadows
 */
function byPart(matches, hasShadows) {
  /** @type {string[]} */
  const texts = [];
  const found = [];
  let [lastAlone, lastFound] = [-1, -1];
  /** @param {Element} element */
  const enter = (element) => {
    const flat = hasShadows && (shadowOf(element) || element.localName === 'slot') ? childrenOf(element).reverse() : null;
    return { element, first: texts.length, flat, next: flat ? flat.pop() : element.firstChild };
  };
  const open = document.documentElement ? [enter(document.documentElement)] : [];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const node = top.next;
    if (node) {
      top.next = top.flat ? top.flat.pop() : node.nextSibling;
      const type = node.nodeType;
      if (type === Node.ELEMENT_NODE) {
        if (!opaqueTags.has(/** @type {Element} */ (node).localName)) open.push(enter(/** @type {Element} */ (node)));
      } else if (type === Node.TEXT_NODE) {
        const { data } = /** @type {Text} */ (node);
        const text = quickTidy(data);
        if (text && matches(text)) lastAlone = texts.length;
        if (text) texts.push(data);
      }
      continue;
    }
    open.pop();
    const { element, first } = top;
    if (lastFound >= first || element.localName === 'slot') continue;
    const run = texts.length - first > 1 && texts.length - first <= maxRun ? texts.slice(first) : null;
    const likely = lastAlone >= first || (run && (matches(quickTidy(run.join(''))) || matches(quickTidy(run.join(' ')))));
    if (!likely) continue;
    lastAlone = -1; // larger elements are not computed for its sake
    if (matches(ownText(element))) {
      found.push(element);
      lastFound = texts.length - 1;
    }
  }
  return found;
}
