/** The parts of the page that every screen shares. */
import { fill } from './dsh.js'
import { Header } from './header.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx */
export function attach(ctx) {
  fill(ctx, { name: 'conversation.session.header.utilities', id: 'reins', order: 40 }, Header)
}
