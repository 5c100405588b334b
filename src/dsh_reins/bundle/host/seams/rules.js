/** Reports the user's messages to Python, and puts the record and rules that it returns in DSH's runtime context. */
import { decode, forwards, instructionsIn, isTyped, textsOf, typedIn } from '../events.js'

/** @import { Reins } from '../reins.js' */
/** @import { Event, Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/**
 * @typedef {object} State
 * @property {number} told The worker that has been given this session's messages, counted from 1.
 * @property {number} epoch The last change that `reminder` takes in.
 * @property {number} compacted When DSH last compacted this session; 0 if it never has.
 * @property {{text: string, whole: boolean}[]} instructions
 * @property {string} mode The permission mode.
 * @property {Set<string>} heard The messages that have been reported one by one.
 * @property {string[]} unlisted Those of them that the model pass has not been told of.
 * @property {{now: string, afterLoss: string}} reminder
 * @property {Promise<unknown>} work
 */

// Longer than the model pass waits for its model, so that the user hears the real cause of a failure.
const TIMEOUT_MS = 100_000

/** As Python has it. @param {Dsh} session @param {{seq: number, time: number}} place @param {Message} message */
function userMessage(session, { seq, time }, message) {
  return { session: session.id, seq, id: message.id, time, text: textsOf(message).join('\n').toWellFormed() }
}

/** @returns {State} */
const freshState = () => ({
  told: 0,
  epoch: 0,
  compacted: 0,
  instructions: [],
  mode: '',
  heard: new Set(),
  unlisted: [],
  reminder: { now: '', afterLoss: '' },
  work: Promise.resolve(),
})

/** Notes what the event changes, other than the user's messages. @param {State} state @param {Event} logged */
function takeIn(state, logged) {
  const event = decode(logged)
  if (event.kind === 'compacted') state.compacted = logged.time
  if (event.kind === 'permission-mode') state.mode = event.mode
  const given = event.kind === 'message' && instructionsIn(event.message)
  if (given) {
    const earlier = given.whole ? [] : state.instructions
    state.instructions = [...earlier, { text: given.texts.join('\n').toWellFormed(), whole: given.whole }]
  }
  return Boolean(given) || event.kind === 'permission-mode'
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
    const state = states.get(session) ?? freshState()
    states.set(session, state)
    if (state.told === worker) return state
    const messages = []
    state.instructions = []
    for (const event of forwards(session)) {
      takeIn(state, event)
      const message = typedIn(event)
      if (message) messages.push(userMessage(session, event, message))
    }
    const { cwd, isSeeded, origin, parentSession } = session.header
    const parent = origin === 'subagent' ? parentSession : null
    const fork = isSeeded && !parent ? parentSession : null
    reins.notify('rules.begin', { session: session.id, messages, workspace: cwd, parent, fork })
    state.told = worker
    describe(session, state)
    return state
  }

  /** @param {Dsh} session @param {State} state */
  function describe(session, { instructions, mode }) {
    reins.notify('rules.describe', { session: session.id, instructions, mode })
  }

  /** The model pass uses the session's model, which a new session has only from its first request. @param {Dsh} session */
  function consult(session) {
    const { unlisted } = begin(session)
    if (unlisted.length === 0 || !session.requestHeader()) return
    reins.notify('rules.consult', { session: session.id, ids: unlisted.splice(0) })
  }

  /** Events keep their order with requests, so the next tool call is checked against this message. @param {Dsh} session @param {{seq: number, time: number}} place @param {Message} message */
  function hear(session, place, message) {
    const { heard, unlisted } = begin(session)
    reins.notify('rules.hear', { session: session.id, messages: [userMessage(session, place, message)] })
    epoch += 1
    if (!heard.has(message.id)) unlisted.push(message.id)
    heard.add(message.id)
    consult(session)
  }

  /** One job at a time for a session. A failure keeps the last reminder, and never ends the turn. @param {Dsh} session @param {(state: State) => unknown} job */
  function queue(session, job) {
    const state = begin(session)
    state.work = state.work.then(() => job(state)).catch((error) => reins.tell(reins.wordsOf(error), 'warn'))
    return state.work
  }

  /** @param {Dsh} session */
  const refresh = (session) =>
    queue(session, async (state) => {
      const seen = epoch
      if (state.epoch === seen) return
      const window = session.requestContext()?.contextWindow
      const reminder = await reins.request('rules.reminder', {
        session: session.id,
        compacted: state.compacted,
        window,
      })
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
    if (kind === 'compacted') epoch += 1
    if (kind === 'compacting') void queue(session, () => reins.request('rules.refine', { session: session.id }))
    if (kind === 'request') consult(session)
    const state = states.get(session)
    if (state && takeIn(state, event)) describe(session, state)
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
      return (state?.compacted ? state.reminder.afterLoss : state?.reminder.now) ?? ''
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
