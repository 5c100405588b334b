/** The parts of the page that every screen shares. */
import { showAnswersInEmptySessions } from './answers.js'
import { acceptOtherSpellings } from './commands.js'
import { fill } from './dsh.js'
import { Header } from './header.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx */
export function attach(ctx) {
  acceptOtherSpellings(ctx)
  showAnswersInEmptySessions(ctx)
  fill(ctx, { name: 'conversation.session.header.utilities', id: 'reins', order: 40 }, Header)
}
