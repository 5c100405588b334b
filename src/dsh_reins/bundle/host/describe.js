/** DSH's objects as the plain records that Python reads (dsh/calls.py). */
import { existsSync } from 'node:fs'

/** @import { Dsh } from './types.js' */

/** DSH blocks the children of an archived session, and a handoff archives the parent. So an aside's header names no session. */
export const ASIDE_PARENT = 'reins-asides'

/** Read from the session's own header, so that it holds even if our state file is lost. @param {Dsh} session */
export const isAside = (session) => session.header.parentSession === ASIDE_PARENT

/**
 * The ids of the sessions above a subagent, nearest first, and the top-level session if it is loaded.
 * @param {Dsh} ctx @param {Dsh} session @returns {{ancestors: string[], top: Dsh}}
 */
export function ancestry(ctx, session) {
  /** @type {string[]} */
  const ancestors = []
  let top = session
  while (top?.header.origin === 'subagent' && !isAside(top) && !ancestors.includes(top.header.parentSession)) {
    ancestors.push(top.header.parentSession)
    top = ctx.get('sessions').get(top.header.parentSession)
  }
  return { ancestors, top }
}

/**
 * Where the call will run. `ensure` moves a session out of a folder that has gone, as the tool itself would, but its
 * trips through the thread pool cost more than the verdict.
 * @param {Dsh} service @param {Dsh} exec
 */
function folderOf(service, { agent, signal }) {
  const folder = service?.get?.(agent.session)
  return folder && existsSync(`${folder}/.`) ? folder : service?.ensure(agent, signal)
}

/** @param {Dsh} ctx @param {Dsh} exec */
export async function describeCall(ctx, exec) {
  const { agent, callId, rootCallId } = exec
  const session = agent?.session
  const sandbox = ctx.get('sandboxPolicy')?.resolve({ session })
  const workspace = sandbox?.workspaceRoot ?? session?.header.cwd ?? process.cwd()
  const call = {
    tool: exec.name,
    arguments: exec.arguments ?? null,
    callId,
    rootCallId,
    workspace,
    sandbox: sandbox?.mode,
  }
  if (!session) return { ...call, cwd: workspace }
  const { ancestors, top } = ancestry(ctx, session)
  const approval = ctx.get('approval')
  const permissions = ctx.get('sessionProjections')?.stateOf(session, 'permissions')
  return {
    ...call,
    session: session.id,
    ancestors,
    aside: isAside(top ?? session),
    cwd: (await folderOf(ctx.get('workingDirectory'), exec)) ?? workspace,
    preset: top && ctx.get('permissionPresets')?.current(top),
    canAsk: Boolean(approval) && (permissions?.approval ?? approval.config?.policy) !== 'never',
  }
}
