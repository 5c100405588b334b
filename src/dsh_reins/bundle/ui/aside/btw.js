/** `/btw` in the browser opens the panel, and logs nothing in the main session. */
import { draft } from './state.js'

/** @import { Dsh } from '../types.js' */
/** @import { Open } from './controls.js' */

/**
 * DSH's command list comes first for a pasted line or a pick from the menu, so a trigger source of ours would see only
 * some `/btw` lines. Every way of running a command ends in `execute`. Without it, the host's `/btw` answers in the chat.
 * @param {Dsh} ctx @param {Open} open
 */
export function takeOverCommand(ctx, open) {
  const commands = ctx.commandUi
  const { execute } = Object.getPrototypeOf(commands)
  if (!execute) return
  /** @this {Dsh} @param {Dsh} target @param {string} line @param {unknown[]} rest */
  async function intercept(target, line, ...rest) {
    const question = /^\/btw(?:\s(.*))?$/s.exec(line.trim())
    if (!question) return execute.call(this, target, line, ...rest)
    const chat = draft(target.sessionId)
    // The question leaves before the panel is laid out.
    if (question[1]) chat.send(question[1])
    open(target.sessionId, chat)
    return { kind: 'success' }
  }
  ctx.effect(() => {
    commands.execute = intercept
    return () => delete commands.execute
  })
}
