/** Slash commands that the page answers itself, so that they never reach the host or its log. */

/** @import { Dsh } from '../types.js' */

/** @type {Map<RegExp, (session: string, text: string) => void>} */
const taken = new Map()

/**
 * Answer each line that matches `typed`. The pattern's first group is the text for `answer`.
 * @param {Dsh} ctx @param {RegExp} typed @param {(session: string, text: string) => void} answer
 */
export function takeOverCommand(ctx, typed, answer) {
  ctx.inject(['commandUi'], (/** @type {Dsh} */ scope) => {
    const commands = scope.commandUi
    const { execute } = Object.getPrototypeOf(commands)
    if (!execute) return // The host's own command answers instead.
    scope.effect(() => {
      taken.set(typed, answer)
      commands.execute = intercepting(execute)
      return () => taken.delete(typed)
    })
  })
}

/**
 * DSH's command list comes first for a pasted line or a pick from the menu, so a trigger source of ours would see only
 * some lines. Every way of running a command ends in `execute`.
 * @param {(...args: unknown[]) => unknown} execute
 */
function intercepting(execute) {
  /** @this {Dsh} @param {Dsh} target @param {string} line @param {unknown[]} rest */
  return async function (target, line, ...rest) {
    for (const [typed, answer] of taken) {
      const found = typed.exec(line.trim())
      if (!found) continue
      answer(target.sessionId, found[1] ?? '')
      return { kind: 'success' }
    }
    return execute.call(this, target, line, ...rest)
  }
}
