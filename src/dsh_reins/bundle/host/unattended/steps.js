/** Asks Python before each step whether the run goes on, and after each failed request whether DSH keeps trying. */
import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isAside } from '../describe.js'
import { appendMessage, isGoalRound, isTyped, note, textsOf } from '../events.js'
import { HOME } from '../reins.js'
import { describeAgent, goalOf, isArmed } from './reports.js'

/** @import { Message } from '../events.js' */
/** @import { Reins } from '../reins.js' */
/** @import { Dsh, Words } from '../types.js' */
/** @import { Reports } from './reports.js' */

const LONGEST_TEXT = 4000
const MOST_CALLS = 200
/** With no answer from Python nothing watches for loops or limits, so an agent gets only so many such steps unasked. */
const MOST_UNCHECKED = 12
const SETTINGS = join(HOME, 'reins', 'config.toml')

/** Differs once the settings have been saved again. */
function settingsStamp() {
  try {
    const found = statSync(SETTINGS, { throwIfNoEntry: false })
    return found && `${found.ino} ${found.size} ${found.ctimeMs}`
  } catch {
    return 'unreadable' // Python reports it.
  }
}

/** @param {string} text */
const ends = (text) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT / 2)}\n${text.slice(-LONGEST_TEXT / 2)}` : text

/** @param {string} _key @param {unknown} value */
const digestIfLong = (_key, value) =>
  typeof value === 'string' && value.length > LONGEST_TEXT ? createHash('sha256').update(value).digest('hex') : value

/** A command that fails is not an error to DSH. @param {Dsh} exec @param {Dsh} result */
const finished = (exec, result) => ({
  tool: exec.name,
  arguments: JSON.parse(JSON.stringify(exec.arguments ?? null, digestIfLong)),
  failed: Boolean(result.isError || result.value?.exitCode || result.value?.signal),
  text: ends(textsOf(result).join('\n')),
})

/** Ends the turn between two steps. DSH discards the messages of a step that does not run. @param {Dsh} ctx @param {Dsh} agent @param {Message[]} claimed */
function pause(ctx, agent, claimed) {
  if (isArmed(goalOf(ctx, agent))) ctx.get('goals').disarm(agent)
  const kept = claimed.filter((message) => !isGoalRound(message))
  // A message ahead of the first system prompt would make the log unreadable.
  if (agent.session.surface.nodes.length) for (const message of kept) appendMessage(agent.session, message)
  else for (const message of kept.toReversed()) agent.inbox.prepend('next-step', message)
  return { kind: 'reject' }
}

/** @param {Dsh} ctx @param {Reins} reins @param {Reports} reports */
export function checkSteps(ctx, reins, reports) {
  /** `calmIn` is the turn, the settings and the limits under which Python's last verdict was a calm one. @type {WeakMap<object, {calls: {failed: boolean}[], unchecked: number, calmIn?: string}>} */
  const states = new WeakMap()
  let limitsSet = 0
  reins.handle(ctx, 'unattended.limitsSet', () => void ++limitsSet)
  /** @param {Dsh} agent */
  function stateOf(agent) {
    const state = states.get(agent) ?? { calls: [], unchecked: 0 }
    states.set(agent, state)
    return state
  }

  /** @param {Dsh} agent @param {Message | undefined} prompt @param {AbortSignal} signal @returns {Promise<{pause?: Words, note?: string, is_calm?: boolean}>} */
  async function verdictOn(agent, prompt, signal) {
    const state = stateOf(agent)
    try {
      const described = describeAgent(ctx, agent.session)
      const step = {
        ...described,
        title: described.title || (prompt && ends(textsOf(prompt).join(' '))), // DSH names a session after its first step.
        calls: state.calls.splice(0).slice(-MOST_CALLS),
        goalArmed: isArmed(goalOf(ctx, agent)),
      }
      const verdict = await reports.askAbout(step, signal)
      state.unchecked = 0
      return verdict ?? {}
    } catch (error) {
      if (signal.aborted || ++state.unchecked <= MOST_UNCHECKED) return {}
      state.unchecked = 0
      const { en, zh } = reins.wordsOf(error)
      return {
        pause: { en: `Paused: Reins cannot watch this run. ${en}`, zh: `已暂停：Reins 无法监视本次运行。${zh}` },
      }
    }
  }

  /** @param {Dsh} payload @param {() => Dsh} next */
  async function beforeStep({ agent, messages, signal, turn }, next) {
    if (isAside(agent.session)) return next()
    const prompt = messages.find(isTyped)
    const state = stateOf(agent)
    if (prompt) state.unchecked = 0
    const circumstances = `${turn} ${settingsStamp()} ${limitsSet}`
    const needsNoWait = state.calmIn === circumstances && !state.calls.some((call) => call.failed)
    state.calmIn = undefined
    const asking = verdictOn(agent, prompt, signal).then((answer) => {
      state.calmIn = answer.is_calm ? circumstances : undefined
      return answer
    })
    if (needsNoWait) return next()
    const verdict = await asking
    if (verdict.pause && !signal.aborted) {
      reins.tell(verdict.pause, 'warn')
      return pause(ctx, agent, messages)
    }
    const decision = await next()
    if (!verdict.note || decision.kind !== 'enter') return decision
    return { ...decision, messages: [...decision.messages, note(verdict.note)] }
  }

  ctx.on('tools/result', (/** @type {Dsh} */ exec, /** @type {Dsh} */ result) => {
    if (exec.agent && !isAside(exec.agent.session)) stateOf(exec.agent).calls.push(finished(exec, result))
  })
  ctx.on('agent/pre-step', beforeStep, { prepend: true })
}

/** DSH's own retry plugin hears the failure next, and follows the policy that it then holds. @param {Dsh} ctx @param {Reins} reins */
export function rideOutOutages(ctx, reins) {
  /** When each agent's failing step first failed. @type {WeakMap<object, {step: string, since: number}>} */
  const outages = new WeakMap()

  /** @param {Dsh} payload @param {() => unknown} next */
  async function afterFailure(payload, next) {
    const { agent, failure, signal } = payload
    if (isAside(agent.session) || payload.retryPolicy?.mode === 'always') return next()
    const step = `${payload.turn}:${payload.step}`
    const last = outages.get(agent)
    const since = last?.step === step ? last.since : performance.now()
    outages.set(agent, { step, since })
    const facts = { code: failure.code, status: failure.status, seconds: (performance.now() - since) / 1000 }
    const recovery = await reins
      .request('unattended.recovery', { ...describeAgent(ctx, agent.session), ...facts }, { signal })
      .catch(() => null) // DSH's own few tries outlast a worker's restart.
    if (recovery?.retry || recovery?.giveUp) payload.retryPolicy = recovery.retry ?? undefined
    return next()
  }

  ctx.on('agent/request-error', afterFailure, { prepend: true })
}
