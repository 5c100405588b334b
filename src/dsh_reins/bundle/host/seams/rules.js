/** Reports the user's messages to Python, and repeats the rules that it returns in DSH's runtime context. */
import { decode, forwards, isTyped, textsOf, typedIn } from '../events.js'

/** @import { Reins } from '../reins.js' */
/** @import { Event, Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/**
 * @typedef {object} State
 * @property {number} told The worker that has been given this session's messages, counted from 1.
 * @property {number} epoch The last change that `reminder` takes in.
 * @property {boolean} lost DSH has compacted this session at some time.
 * @property {{now: string, afterLoss: string}} reminder
 * @property {Promise<unknown>} work
 */

// Longer than the model pass waits for its model, so that the user hears the real cause of a failure.
const TIMEOUT_MS = 100_000

/** As Python has it. @param {Dsh} session @param {{seq: number, time: number}} place @param {Message} message */
function userMessage(session, { seq, time }, message) {
  return { session: session.id, seq, id: message.id, time, text: textsOf(message).join('\n').toWellFormed() }
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  /** @type {WeakMap<object, State>} */
  const states = new WeakMap()
  let worker = 1
  // One counter for all sessions, since a subagent's rules change with its parent's messages.
  let epoch = 1

  /** The session's state, once the present worker knows its messages. @param {Dsh} session @returns {State} */
  function begin(session) {
    const fresh = { told: 0, epoch: 0, lost: false, reminder: { now: '', afterLoss: '' }, work: Promise.resolve() }
    const state = states.get(session) ?? fresh
    states.set(session, state)
    if (state.told === worker) return state
    const messages = []
    for (const event of forwards(session)) {
      if (decode(event).kind === 'compacted') state.lost = true
      const message = typedIn(event)
      if (message) messages.push(userMessage(session, event, message))
    }
    const { cwd, isSeeded, origin, parentSession } = session.header
    const parent = origin === 'subagent' ? parentSession : null
    const fork = isSeeded && !parent ? parentSession : null
    reins.notify('rules.begin', { session: session.id, messages, workspace: cwd, parent, fork })
    state.told = worker
    return state
  }

  /** Events keep their order with requests, so the next tool call is checked against this message. @param {Dsh} session @param {{seq: number, time: number}} place @param {Message} message */
  function hear(session, place, message) {
    begin(session)
    reins.notify('rules.hear', { session: session.id, messages: [userMessage(session, place, message)] })
    epoch += 1
  }

  /** One job at a time for a session. A failure keeps the last reminder, and never ends the turn. @param {Dsh} session @param {(state: State) => unknown} job */
  function queue(session, job) {
    const state = begin(session)
    state.work = state.work.then(() => job(state)).catch((error) => reins.tell(reins.wordsOf(error), 'warn'))
    return state.work
  }

  /** @param {string} route @param {Dsh} session */
  const ask = (route, session) => reins.request(route, { session: session.id }, { timeoutMs: TIMEOUT_MS })

  /** @param {Dsh} session */
  const refresh = (session) =>
    queue(session, async (state) => {
      const seen = epoch
      if (state.epoch === seen) return
      const reminder = await ask('rules.reminder', session)
      // DSH reads it inside a turn, where a throw would lose the prompt.
      if (typeof reminder?.now === 'string' && typeof reminder.afterLoss === 'string') {
        Object.assign(state, { reminder, epoch: seen })
      }
    })

  reins.handle(ctx, 'rules.changed', () => {
    epoch += 1
  })
  reins.onWorker(ctx, () => {
    worker += 1
    epoch += 1
  })

  ctx.on('session/event', (/** @type {Dsh} */ session, /** @type {Event} */ event) => {
    const message = typedIn(event)
    if (message) hear(session, event, message)
    const { kind } = decode(event)
    if (kind === 'compacted') begin(session).lost = true
    if (kind === 'compacting') void queue(session, () => ask('rules.refine', session))
  })
  // DSH logs a step's messages only after it has read the context, which must not repeat a rule that they lift.
  ctx.on('agent/pre-step', async (/** @type {Dsh} */ { agent: { session } }, /** @type {() => Dsh} */ next) => {
    const decision = await next()
    const claimed = decision.kind === 'enter' ? decision.messages.filter(isTyped) : []
    try {
      for (const message of claimed) hear(session, { seq: session.seq, time: Date.now() }, message)
    } catch (error) {
      reins.tell(reins.wordsOf(error), 'warn') // The step has claimed its prompts, and a throw would lose them.
    }
    return decision
  })
  // The wait is here because pre-step misses the retry after an overflow.
  ctx.on('agent/request', async (/** @type {Dsh} */ { agent, signal }, /** @type {() => unknown} */ next) => {
    const { promise: stopped, resolve } = Promise.withResolvers()
    signal.addEventListener('abort', resolve)
    await Promise.race([refresh(agent.session), stopped])
    signal.removeEventListener('abort', resolve)
    return next()
  })

  ctx.inject(['systemPrompt'], (/** @type {Dsh} */ scope) => {
    /** @param {Dsh} context */
    const text = ({ agent }) => {
      const state = agent && states.get(agent.session)
      return (state?.lost ? state.reminder.afterLoss : state?.reminder.now) ?? ''
    }
    // Without `required`, the minimal presets would leave it out, and they compact like any other.
    scope.systemPrompt.context({ name: 'reins:rules', order: 700, text, interpolate: false, required: true })
  })

  reins.command(ctx, {
    name: 'rules',
    route: 'rules.command',
    description: { en: 'Show or change your standing rules', zh: '查看或修改你的长期规则' },
    hint: '[add TEXT | edit N TEXT | drop N | restore N | scan]',
    timeoutMs: TIMEOUT_MS,
  })
}
