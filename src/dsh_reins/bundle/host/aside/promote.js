/** A session's origin is fixed in its header, so an aside becomes an ordinary session by being forked. */
import { appendMessage, note } from '../events.js'
import { open } from '../reins.js'
import { observe } from './log.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx @param {{aside: string, title: string, note: string}} params @returns {Promise<string>} */
export async function promote(ctx, { aside, title, note: text }) {
  const [cwd, atSeq] = await observe(ctx, aside, ({ header, events }) => [header.cwd, events.length - 1])
  const { sessionId } = await ctx.get('sessionController').fork({ sessionId: aside, atSeq })
  const agent = await open(ctx, sessionId)
  const presets = ctx.get('permissionPresets')
  presets.set(agent.session, presets.defaultPreset)
  appendMessage(agent.session, note(text))
  await ctx.get('sessionTitle').rename(agent.session, title)
  await ctx.sessions.flush(agent.session)
  const workspaces = ctx.get('workspaceRegistry').list()
  await workspaces.find((/** @type {Dsh} */ workspace) => workspace.path === cwd)?.attachSession(sessionId)
  return sessionId
}
