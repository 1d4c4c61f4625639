// Finds elements by their text. The rendered text of an element is costly, so raw text nodes say where to look.

import { closest, contains, parentOf, walk } from '../../observe/page/tree.js';
import { opaqueTags, textOf, tidy } from '../../observe/page/visible.js';
import { bare, nameMatcher } from './match.js';

/** A RegExp is tried on runs of up to this many text nodes. */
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
 * @param {import('./match.js').Pattern} pattern
 * @param {ParentNode[]} roots
 * @returns {Element[]} the smallest elements whose text matches
 */
export function byText(pattern, roots) {
  const matches = nameMatcher(pattern);
  const found = new Set(pattern.regexp ? byPart(matches) : byWhole(pattern.text ?? '', matches, roots));
  for (const root of roots) {
    for (const input of root.querySelectorAll('input[type=button],input[type=submit],input[type=reset]')) {
      if (matches(/** @type {HTMLInputElement} */ (input).value)) found.add(input);
    }
  }
  for (const element of [...found]) {
    for (let above = parentOf(element); above; above = parentOf(above)) found.delete(above);
  }
  return [...found];
}

/** @param {Node} node */
function isProse(node) {
  return !closest(node, (above) => opaqueTags.has(above.localName) && above.localName !== 'select');
}

/**
 * An element with the wanted text starts with a text node that the wanted text starts with.
 * @param {string} wanted
 * @param {(text: string) => boolean} matches
 * @param {ParentNode[]} roots
 */
function* byWhole(wanted, matches, roots) {
  const letters = bare(wanted);
  const limit = 2 * wanted.length + 100;
  const tried = new Set();
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const data = /** @type {Text} */ (node).data;
      const start = bare(data);
      if (letters ? !start || !letters.startsWith(start) : start || !data.trim()) continue;
      for (let element = parentOf(node); element && !tried.has(element); element = parentOf(element)) {
        tried.add(element);
        const text = ownText(element, limit);
        if (matches(text)) {
          // A slot has no box of its own to act on.
          if (isProse(node)) yield closest(element, (above) => above.localName !== 'slot') ?? element;
          break;
        }
        if (!letters.startsWith(bare(text))) break;
      }
    }
  }
}

/**
 * Tries each text node, then each short run of them that makes up an element.
 * @param {(text: string) => boolean} matches
 */
function* byPart(matches) {
  /** @type {Text[]} */
  const nodes = [];
  /** @type {{element: Element, first: number}[]} */
  const starts = [];
  walk(document, (node) => {
    if (node instanceof Text) {
      if (node.data.trim()) nodes.push(node);
    } else if (node instanceof Element) {
      if (opaqueTags.has(node.localName)) return false;
      if (node.localName !== 'slot') starts.push({ element: node, first: nodes.length });
    }
    return true;
  });
  const texts = nodes.map((node) => node.data);
  const alone = texts.map((text) => matches(tidy(text)));
  /** @type {Element | null} */
  let latest = null;
  // Backwards, so that an element comes after all that is in it.
  const found = [];
  for (const { element, first } of starts.reverse()) {
    if (latest && contains(element, latest)) continue;
    let end = first;
    while (end < nodes.length && end - first <= maxRun && contains(element, nodes[end])) end++;
    const run = texts.slice(first, end);
    const likely =
      run.length > maxRun ||
      alone.slice(first, end).includes(true) ||
      (run.length > 1 && (matches(tidy(run.join(''))) || matches(tidy(run.join(' ')))));
    const direct = run.length <= maxRun || [...element.childNodes].some((c) => c instanceof Text && matches(tidy(c.data)));
    if (likely && direct && matches(ownText(element))) {
      latest = element;
      found.push(element);
    }
  }
  yield* found.reverse();
}
