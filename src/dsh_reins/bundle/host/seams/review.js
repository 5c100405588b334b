/** `/reins`. */

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  const description = { en: 'Reins: status, history and a dry run', zh: 'Reins：状态、历史和试运行' }
  reins.command(ctx, { name: 'reins', route: 'review.command', description, hint: '[status]' })
}
