/**
 * Holds a session still, between two steps or while it is idle, and asks Python what becomes of it.
 * Python decides; this reports facts, and keeps a step from running when it has no answer and a successor may exist.
 * Every move happens under such a hold, so a session has one at a time, in the one DSH that has it loaded.
 */
import { note } from '../events.js'
import { ReinsError } from '../peer.js'
import { attempt } from '../reins.js'
import { exactTokens, gauge, roughTokens, routeKey } from './gauge.js'
import { park, queuedIn, recordStopped, strandedIn } from './inbox.js'

/** @import { Message } from '../events.js' */
/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */
/** @typedef {{target: string, note: string, askAt: number | null}} Answer */

/** Python announces its long waits. This bounds what a slow worker adds to a step. */
const PATIENCE_MS = 15_000
const ATTEMPTS = 3

/** @param {Dsh} agent */
const isSubagent = (agent) => agent.session.header.origin === 'subagent'

class Hold {
  /** Python need not hear of a step below this many tokens, while the model stays the same. */
  askAt = 0
  route = ''
  /** A request for a handoff, or for a look at the journal, that waits for the next boundary. @type {{request: unknown} | undefined} */
  wanted
  /** The messages that the held step took from the inbox. @type {Message[]} */
  claimed = []
  /** The user stopped a held step, and with it these prompts. Kept until Python has heard. @type {Message[] | undefined} */
  stopped
  /** This process saw the move begin, so its memory of the inbox is whole. */
  witnessed = false
  /** A successor may exist: no step runs here unless Python says so. */
  leaving = false
}

export class Holds {
  /** @type {WeakMap<object, Hold>} */
  #holds = new WeakMap()
  /** DSH's services throw from then on, though a step may still be held. */
  #unloaded = false
  #ctx
  #reins

  /** @param {Dsh} ctx @param {Reins} reins */
  constructor(ctx, reins) {
    this.#ctx = ctx
    this.#reins = reins
    // Prepended, so that it comes before DSH's compaction and before its refusal of archived sessions.
    ctx.on('agent/pre-step', (/** @type {Dsh} */ step, /** @type {() => unknown} */ next) => this.#step(step, next), {
      prepend: true,
    })
    ctx.on('agent/created', (/** @type {Dsh} */ { agent }) =>
      attempt(() => this.#opened(agent)).catch((error) => this.#report(error)),
    )
    ctx.on('agent/status', (/** @type {Dsh} */ { agent, status }) => {
      if (status === 'idle') this.#soon(() => this.#rested(agent))
    })
    ctx.on('agent/disposed', (/** @type {Dsh} */ { agent }) => {
      if (isSubagent(agent)) this.#soon(() => this.#rested(agent))
    })
    ctx.effect(() => () => {
      this.#unloaded = true
    })
    reins.onWorker(ctx, () => this.#revisit())
  }

  /** @param {Dsh} agent */
  of(agent) {
    const hold = this.#holds.get(agent) ?? new Hold()
    this.#holds.set(agent, hold)
    return hold
  }

  /** Gives Python's answer if the session is idle, else null: it is asked at the next boundary. @param {Dsh} agent @param {unknown} request */
  async request(agent, request) {
    const hold = this.of(agent)
    hold.wanted = { request: request ?? hold.wanted?.request ?? null }
    while (hold.wanted && agent.status === 'idle') {
      /** @type {Promise<Answer>} */
      let held
      try {
        held = agent.runMaintenance((/** @type {AbortSignal} */ signal) => this.#ask(agent, 0, signal))
      } catch {
        await agent.whenIdle() // Other maintenance, such as `/compact`, is under way.
        continue
      }
      return held
    }
    return null
  }

  /** @param {Dsh} agent */
  withdraw(agent) {
    const hold = this.of(agent)
    hold.wanted &&= { request: null }
  }

  /** DSH may have ended while a step was held, before the journal knew of it. @param {Dsh} agent */
  #opened(agent) {
    if (!isSubagent(agent)) park(agent, strandedIn(agent.session))
  }

  /** @param {Dsh} payload @param {() => unknown} next */
  async #step({ agent, messages, step, signal }, next) {
    if (isSubagent(agent)) return next()
    const hold = this.of(agent)
    /** @type {Answer | undefined} */
    let answer
    try {
      if (this.#isOrdinary(agent, hold)) return next()
      hold.claimed = messages
      answer = await this.#ask(agent, step, signal)
    } catch (error) {
      if (!signal.aborted) this.#report(error)
    }
    const { claimed } = hold
    hold.claimed = []
    if (signal.reason?.kind === 'user') {
      hold.stopped = recordStopped(agent, claimed)
      hold.wanted ??= { request: null }
      return { kind: 'reject' }
    }
    if (signal.aborted || (answer ? answer.target : hold.leaving || this.#isArchived(agent))) {
      park(agent, claimed) // DSH discards the messages of a step that does not run.
      return { kind: 'reject' }
    }
    const decision = /** @type {Dsh} */ (await next())
    if (!answer?.note || decision.kind !== 'enter') return decision
    return { ...decision, messages: [...decision.messages, note(answer.note)] }
  }

  /** DSH's exact measure copies the whole context, so a running total rules out most steps first. @param {Dsh} agent @param {Hold} hold */
  #isOrdinary({ session }, hold) {
    if (hold.wanted || hold.leaving || hold.route !== routeKey(session)) return false
    if (roughTokens(this.#ctx, session) < hold.askAt / 2) return true
    return exactTokens(this.#ctx, session) < hold.askAt
  }

  /** A worker that dies is asked again: its successor finishes or undoes what it began. @param {Dsh} agent @param {number} step 0 when idle @param {AbortSignal} signal @returns {Promise<Answer>} */
  async #ask(agent, step, signal) {
    const hold = this.of(agent)
    const request = hold.wanted?.request ?? null
    hold.wanted = undefined
    hold.route = ''
    for (let tries = 1; ; tries += 1) {
      const boundary = {
        ...gauge(this.#ctx, agent, step && !request ? exactTokens : undefined),
        step,
        request,
        archived: this.#isArchived(agent),
        stopped: Boolean(hold.stopped),
        owed: { ids: [...hold.claimed, ...queuedIn(agent)].map(({ id }) => id), since: agent.session.seq },
      }
      try {
        const answer = await this.#reins.request('handoff.boundary', boundary, { signal, timeoutMs: PATIENCE_MS })
        hold.leaving = Boolean(answer.target)
        hold.stopped = undefined
        hold.askAt = answer.askAt ?? Number.POSITIVE_INFINITY
        hold.route = routeKey(agent.session)
        return answer
      } catch (error) {
        const died = error instanceof ReinsError && error.kind === 'worker'
        if (died && tries < ATTEMPTS) continue
        hold.wanted ??= { request: null } // A move may have been left half made.
        if (!step && signal.reason?.kind === 'user') {
          hold.stopped ??= []
          this.#soon(() => this.#rested(agent)) // An idle session reports no change of status.
        }
        throw error
      }
    }
  }

  /** @param {Dsh} agent */
  async #rested(agent) {
    if (isSubagent(agent)) return this.#reins.notify('handoff.subagent_rested')
    if (this.#ctx.agents.get(agent.id) !== agent) return
    if (this.of(agent).wanted) await this.request(agent, null)
    else this.#reins.notify('handoff.rested', { ...gauge(this.#ctx, agent), pending: agent.inbox.hasPending })
  }

  /** What came to rest with work waiting while there was no worker to hear of it. */
  #revisit() {
    for (const agent of this.#ctx.get('agents')?.list() ?? []) {
      const hold = this.#holds.get(agent)
      if (hold && (hold.wanted || agent.inbox.hasPending)) this.#soon(() => this.#rested(agent))
    }
  }

  /** @param {Dsh} agent */
  #isArchived(agent) {
    return !this.#unloaded && this.#ctx.workspaceRegistry.archivedSessionIds.includes(agent.id)
  }

  /** Outside DSH's event, where a throw would end DSH. @param {() => unknown} job */
  #soon(job) {
    setImmediate(() => attempt(job).catch((error) => this.#report(error)))
  }

  /** The bridge reports a worker that is down. @param {unknown} error */
  #report(error) {
    if (this.#unloaded || (error instanceof ReinsError && error.kind === 'worker')) return
    this.#reins.tell(this.#reins.wordsOf(error), 'warn')
  }
}
