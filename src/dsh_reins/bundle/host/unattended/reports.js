/** Tells Python what each run does, in order. What a worker did not hear is kept for the next. */
import { ancestry, isAside, presetOf, stateOf, unwrap } from '../describe.js'
import { asKind, backwards, isLateAnswer, isTyped } from '../events.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const MOST_UNSENT = 5000
/** A subagent's end wakes its parent a moment later, and that is not the end of the run. */
const WAKING_MS = 1000
/** A count of tokens waits this long for the next step's request to take it along. */
const SPENT_WAITS_MS = 500

/** As dsh/host/unattended.py's `Agent`. @param {Dsh} ctx @param {Dsh} session */
export function describeAgent(ctx, session) {
  const { ancestors, top } = ancestry(ctx, session)
  return {
    session: session.id,
    ancestors,
    preset: top && presetOf(ctx, top),
    title: (top && stateOf(ctx, top, 'title')) ?? '',
    folder: top?.header.cwd,
  }
}

/** @param {Dsh} ctx @param {Dsh} agent */
export const goalOf = (ctx, agent) =>
  unwrap(ctx.get('agents'))?.get(agent.id) === agent ? unwrap(ctx.get('goals'))?.get(agent) : undefined

/** @param {Dsh} goal */
export const isArmed = (goal) => goal?.phase === 'active' && goal.activation === 'armed'

/** @param {Dsh} session */
function lastEnding(session) {
  for (const event of backwards(session)) {
    const ending = asKind('turn-end', event)
    if (ending) return ending
  }
}

export class Reports {
  /** @type {object[]} */
  #unsent = []
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve()
  /** The agents at work, each with whether its goal was blocked already. @type {Map<Dsh, {wasBlocked: boolean}>} */
  #running = new Map()
  /** @type {NodeJS.Timeout | undefined} */
  #sendLater
  #ctx
  #reins

  /** @param {Dsh} ctx @param {Reins} reins */
  constructor(ctx, reins) {
    this.#ctx = ctx
    this.#reins = reins
    ctx.on('agent/status', (/** @type {Dsh} */ { agent, status }) => {
      if (status === 'running') this.#started(agent)
      else this.#settle(agent)
    })
    ctx.on('agent/disposed', (/** @type {Dsh} */ { agent }) => this.#settle(agent))
    ctx.on('goal/activation-changed', () => {
      for (const agent of this.#running.keys()) this.#settle(agent)
    })
    ctx.on('session/event', (/** @type {Dsh} */ session, /** @type {Dsh} */ event) => this.#listen(session, event))
    // A headless DSH flushes its session and exits, and the worker with it.
    ctx.on('session/flush', (/** @type {Dsh} */ session) =>
      ctx.get('agents')?.get(session.id)?.status === 'idle' ? this.heard() : undefined,
    )
    ctx.on('llm/stream', (/** @type {Dsh} */ { sessionId }, /** @type {() => Dsh} */ next) =>
      sessionId ? this.#counted(sessionId, next()) : next(),
    )
    ctx.on('reins/model-used', (/** @type {Dsh} */ { session, tokens }) => this.#spent(session, tokens))
    reins.onWorker(ctx, () => {
      const started = [...this.#running.keys()].map(({ session }) => this.#start(session))
      this.#unsent.unshift(...started)
      this.#send()
      reins.notify('unattended.recover')
    })
  }

  /** @param {Dsh} session @param {string} event @param {object} [facts] */
  add(session, event, facts) {
    this.#queue({ event, ...describeAgent(this.#ctx, session), ...facts })
  }

  /** Settles once Python has had its chance to hear everything so far. */
  heard() {
    this.#send()
    return this.#sending
  }

  /** Asks whether a step may go ahead, in one request with whatever Python has yet to hear. @param {object} step @param {AbortSignal} signal */
  askAbout(step, signal) {
    const asking = this.#sending.then(() => {
      signal.throwIfAborted()
      return this.#deliver((unheard) => this.#reins.request('unattended.step', { ...step, unheard }, { signal }))
    })
    this.#sending = asking.catch(() => {})
    return asking
  }

  /** @param {object} event */
  #keep(event) {
    if (this.#unsent.push(event) > MOST_UNSENT) this.#unsent.shift()
  }

  /** @param {object} event */
  #queue(event) {
    this.#keep(event)
    this.#send()
  }

  #send() {
    this.#sending = this.#sending.then(async () => {
      if (this.#unsent.length === 0) return
      await this.#deliver((events) => this.#reins.request('unattended.hear', events)).catch((error) => {
        if (error.kind !== 'worker') this.#reins.tell(this.#reins.wordsOf(error), 'warn')
      })
    })
  }

  /** Hands every unsent event to `request`, and takes them back if no worker heard it. @param {(events: object[]) => Promise<Dsh>} request */
  #deliver(request) {
    const events = this.#unsent.splice(0)
    return request(events).catch((error) => {
      if (error.kind === 'worker') this.#unsent.unshift(...events)
      throw error
    })
  }

  /** @param {Dsh} session */
  #start(session) {
    return { event: 'started', ...describeAgent(this.#ctx, session), dsh: process.pid }
  }

  /** @param {Dsh} agent */
  #started(agent) {
    if (this.#running.has(agent) || isAside(agent.session)) return
    this.#running.set(agent, { wasBlocked: goalOf(this.#ctx, agent)?.phase === 'blocked' })
    this.#queue(this.#start(agent.session))
  }

  /** Later, since DSH's goal driver hears the same event, perhaps after us. @param {Dsh} agent */
  #settle(agent) {
    const look = () => {
      try {
        this.#restIfIdle(agent)
      } catch {
        this.#running.delete(agent) // DSH is shutting down. The next one finds the run interrupted.
      }
    }
    if (agent.session.header.origin === 'subagent') setTimeout(look, WAKING_MS).unref()
    else queueMicrotask(look)
  }

  /** @param {Dsh} agent */
  #restIfIdle(agent) {
    const run = this.#running.get(agent)
    const goal = goalOf(this.#ctx, agent)
    if (!run || agent.status !== 'idle' || isArmed(goal)) return
    this.#running.delete(agent)
    const { outcome, error, code, endedWithDsh } = lastEnding(agent.session) ?? {}
    const goalBlocked = run.wasBlocked ? undefined : goal?.blockedReason?.message
    this.add(agent.session, 'rested', { outcome, error, code, endedWithDsh, goalBlocked })
  }

  /** A subagent's task also looks typed. @param {Dsh} session @param {Dsh} event */
  #listen(session, event) {
    if (session.header.origin === 'subagent') return
    const named = asKind('title', event)
    if (named) this.add(session, 'named', { title: named.title })
    for (const message of asKind('inbox', event)?.inserted ?? []) {
      if (isTyped(message) || isLateAnswer(message)) this.add(session, 'spoke', { answered: message.source.callId })
    }
  }

  /** Steps, compactions and titles all pass here. @param {string} id @param {AsyncIterable<Dsh>} chunks */
  async *#counted(id, chunks) {
    let tokens = 0
    try {
      for await (const chunk of chunks) {
        if (chunk.type === 'usage') {
          const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage
          tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
        }
        yield chunk
      }
    } finally {
      this.#spent(id, tokens)
    }
  }

  /** @param {string} id @param {number} tokens */
  #spent(id, tokens) {
    const session = tokens > 0 && this.#ctx.get('sessions')?.get(id)
    if (!session) return
    this.#keep({ event: 'spent', session: id, ancestors: ancestry(this.#ctx, session).ancestors, tokens })
    clearTimeout(this.#sendLater)
    this.#sendLater = setTimeout(() => this.#send(), SPENT_WAITS_MS).unref()
  }
}
