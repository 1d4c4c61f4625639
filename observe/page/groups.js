// The title rows that part a table's body into groups.

/** @param {Element | null | undefined} row */
function isGroupTitle(row) {
  return (
    row instanceof HTMLTableRowElement &&
    row.cells.length === 1 &&
    row.cells[0].colSpan > 1 &&
    !!row.nextElementSibling?.querySelector(':scope > td')
  )
}

/**
 * A row of one cell titles those below it, if the body starts with one. Otherwise it is the details of the row above.
 * @param {Element} row
 * @param {Map<Element, Element | null>} known the answers so far in this pass
 */
export function groupOf(row, known) {
  const first = row.parentElement?.firstElementChild
  const top = isGroupTitle(first) || first?.querySelector(':scope > td') ? first : first?.nextElementSibling
  if (!isGroupTitle(top) || isGroupTitle(row)) return null
  let above = row.previousElementSibling
  while (above && !known.has(above) && !isGroupTitle(above)) above = above.previousElementSibling
  const title = (above && (known.has(above) ? known.get(above) : above.firstElementChild)) ?? null
  known.set(row, title)
  return title
}
