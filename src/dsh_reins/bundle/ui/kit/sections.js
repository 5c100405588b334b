/** The parts that other screens add to the Reins page. */
import { SharedList } from './list.js'
import { useShared } from './shared.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{id: string, order: number, Component: import('react').FC}} PageSection */

/** @type {SharedList<PageSection>} */
const sections = new SharedList()

/** @param {Dsh} ctx @param {PageSection} section */
export const addSection = (ctx, section) => sections.add(ctx, section)

export const useSections = () => useShared(sections)
