/** Puts every tool call to Python, and runs it only on an explicit allow. */
import { randomUUID } from 'node:crypto'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describeCall } from './describe.js'
import { messageOf, ReinsError } from './peer.js'
import { HOME } from './reins.js'
import { amended } from './results.js'

/** @import { Reins } from './reins.js' */
/** @import { Dsh, Words } from './types.js' */
/** @typedef {{allow: true, call: object, grant: string, prepared: Record<string, Dsh>, waiting: Record<string, string>}} Allowed */
/** @typedef {Allowed | {allow: false, code: string, reason: string}} Decision */

const ABORTED = AbortSignal.abort()

/**
 * Leave a refusal for the audit (review/audit/unchecked.py), without its arguments: only Python can redact them.
 * @param {object} call @param {Words} why
 */
async function keepUnchecked(call, why) {
  const folder = join(HOME, 'reins', 'unchecked')
  const file = join(folder, randomUUID())
  const refusal = { version: 1, call: { ...call, arguments: null }, why, time: Date.now() / 1000 }
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const wellFormed = JSON.stringify(refusal, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))
  await writeFile(file, wellFormed, { mode: 0o600 })
  await rename(file, `${file}.json`)
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attachGate(ctx, reins) {
  /** @type {WeakMap<object, {name: string, given: unknown, decision: Decision}>} */
  const decisions = new WeakMap()
  /** The running calls that may escalate once. @type {Set<{exec: Dsh, mode: string}>} */
  const grants = new Set()
  let tickets = 0
  let hasUnchecked = false

  /** @param {Dsh} exec @returns {Promise<Decision>} */
  async function ask(exec) {
    const ticket = ++tickets
    /** @type {object | undefined} */
    let call
    try {
      call = { ...(await describeCall(ctx, exec)), ticket }
      // Rebuilt field by field: DSH runs a call whose refusal is malformed.
      const answer = await reins.request('calls.before', call, { signal: exec.signal })
      const { allow, grant, code, reason, prepared = {}, waiting = {} } = answer
      if (allow === true) return { allow, call, grant: String(grant), prepared, waiting }
      if (allow === false && typeof reason === 'string' && reason) return { allow, code: String(code), reason }
      throw new ReinsError('worker', {
        en: 'The Reins worker gave no usable verdict.',
        zh: 'Reins 工作进程未给出有效结论。',
      })
    } catch (error) {
      if (exec.signal?.aborted) return { allow: false, code: 'cancelled', reason: 'The call was cancelled.' }
      const why = error instanceof ReinsError ? error.text : { en: messageOf(error), zh: messageOf(error) }
      const text = reins.withOffSwitch(why)
      reins.tell(text, 'fail', { aboutWorker: true })
      if (call) await keepUnchecked(call, why).catch(() => {}) // DSH's own log has the refusal too.
      hasUnchecked = true
      if (reins.bridge.pid) reportUnchecked()
      return {
        allow: false,
        code: 'unchecked',
        reason: `This call did not run. ${text[reins.languageOf(exec.agent?.session.id)]}`,
      }
    }
  }

  function reportUnchecked() {
    if (hasUnchecked) reins.notify('review.unchecked')
    hasUnchecked = false
  }

  /** An allow holds only for what was checked, and a listener can put another name or other arguments in its place. @param {Dsh} exec */
  async function decide(exec) {
    const { name, arguments: given } = exec
    const known = decisions.get(exec)
    if (known && (!known.decision.allow || (known.name === name && known.given === given))) return known.decision
    const decision = await ask(exec)
    decisions.set(exec, { name, given, decision })
    return decision
  }

  /** @param {Dsh} exec @param {() => Promise<Dsh>} next */
  async function beforeCall(exec, next) {
    const decision = await decide(exec)
    if (decision.allow) return next()
    const { code, reason } = decision
    return exec.signal?.aborted ? { kind: 'cancel' } : { kind: 'deny', reason, info: { name: 'ReinsRefusal', code } }
  }

  /**
   * Another plugin's listener can skip `beforeCall` or overturn its answer, but the tool's body is reached only
   * through here.
   * @param {Dsh} exec @param {() => Promise<Dsh>} next
   */
  async function aroundCall(exec, next) {
    const decision = await decide(exec)
    if (!decision.allow) {
      // A listener that retries would pass us by the second time. DSH starts no body on an aborted signal.
      Object.defineProperty(exec, 'signal', { get: () => ABORTED, set() {} })
      const content = [{ type: 'text', text: `Error: ${decision.reason}` }]
      return { isError: true, error: { message: decision.reason }, content }
    }
    reins.allowed.set(exec, decision)
    if (!decision.grant) return next()
    const grant = { exec, mode: decision.grant }
    grants.add(grant)
    try {
      return await next()
    } finally {
      grants.delete(grant)
    }
  }

  /** @param {Dsh} exec @param {Dsh} result @param {() => Promise<Dsh>} next */
  async function afterCall(exec, result, next) {
    const allowed = reins.allowed.get(exec)
    const decision = await next()
    return allowed ? amended(reins, allowed, result, decision) : decision
  }

  /** @param {Dsh} request @param {() => Promise<string>} next */
  function answerEscalation(request, next) {
    for (const grant of grants) {
      const same = grant.exec.agent === request.agent && grant.exec.callId === request.callId
      if (same && request.reason?.startsWith(`escalate sandbox to ${grant.mode}:`)) {
        grants.delete(grant)
        return 'allowed-once'
      }
    }
    return next()
  }

  ctx.on('tools/pre-execute', beforeCall, { prepend: true })
  ctx.on('tools/execute', aroundCall, { prepend: true })
  ctx.on('tools/post-execute', afterCall, { prepend: true })
  ctx.on('approval/request', answerEscalation, { prepend: true })

  reins.onWorker(ctx, reportUnchecked)
  reins.handle(ctx, 'approval.ask', async ({ session, tool: toolName, callId, reason: displayReason }, signal) => {
    const agent = ctx.get('agents').get(session)
    const reason = displayReason[reins.languageOf(session)]
    return { answer: await ctx.get('approval').request({ agent, toolName, callId, reason, displayReason, signal }) }
  })
}
