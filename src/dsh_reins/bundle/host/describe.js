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

/** Cordis hands each plugin its own proxy of a service, which stops working once that plugin is unloaded. @param {Dsh} handle */
export const unwrap = (handle) => handle?.[Symbol.for('cordis.original')] ?? handle

/** One of DSH's running summaries of a session. Through the proxy, a read takes longer than a verdict. @param {Dsh} ctx @param {Dsh} session @param {string} key */
export const stateOf = (ctx, session, key) => unwrap(ctx.get('sessionProjections'))?.stateOf(session, key)

/**
 * Where the call will run. `ensure` moves a session out of a folder that has gone, as the tool itself would, but its
 * trips through the thread pool are slow.
 * @param {Dsh} ctx @param {Dsh} exec
 */
function folderOf(ctx, { agent, signal }) {
  const folder = stateOf(ctx, agent.session, 'workingDirectory')
  return folder && existsSync(`${folder}/.`) ? folder : ctx.get('workingDirectory')?.ensure(agent, signal)
}

/** Permission states whose recorded mode DSH has confirmed. Any change makes a new state. */
const confirmed = new WeakSet()

/** @param {Dsh} ctx @param {Dsh} session */
export function presetOf(ctx, session) {
  const state = stateOf(ctx, session, 'permissions')
  if (confirmed.has(state)) return state.preset
  const preset = ctx.get('permissionPresets')?.current(session)
  if (preset && preset === state?.preset) confirmed.add(state)
  return preset
}

/** @param {Dsh} ctx @param {Dsh} exec */
export async function describeCall(ctx, exec) {
  const { agent, callId, rootCallId } = exec
  const session = agent?.session
  const sandbox = unwrap(ctx.get('sandboxPolicy'))?.resolve({ session })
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
  const permissions = stateOf(ctx, session, 'permissions')
  return {
    ...call,
    session: session.id,
    ancestors,
    aside: isAside(top ?? session),
    cwd: (await folderOf(ctx, exec)) ?? workspace,
    preset: top && presetOf(ctx, top),
    canAsk: Boolean(approval) && (permissions?.approval ?? approval.config?.policy) !== 'never',
  }
}
