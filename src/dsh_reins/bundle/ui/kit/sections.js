/** The parts that other screens add to the Reins page. */
import { React } from './dsh.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{id: string, order: number, Component: import('react').FC}} PageSection */

/** @type {PageSection[]} */
let sections = []
const changes = new EventTarget()

/** @param {PageSection[]} next */
function replace(next) {
  sections = next.sort((a, b) => a.order - b.order)
  changes.dispatchEvent(new Event('change'))
}

/** @param {Dsh} ctx @param {PageSection} section */
export function addSection(ctx, section) {
  ctx.effect(() => {
    replace([...sections, section])
    return () => replace(sections.filter((other) => other !== section))
  })
}

/** @param {() => void} listener */
function subscribe(listener) {
  changes.addEventListener('change', listener)
  return () => changes.removeEventListener('change', listener)
}

export const useSections = () => React.useSyncExternalStore(subscribe, () => sections)
