/** Side conversations (dsh/host/aside.py), and `/btw`. */
import { setTimeout as sleep } from 'node:timers/promises'
import { Children } from '../aside/children.js'
import { spareInherited } from '../aside/inherited.js'
import { observe, stepsOf, withdraw } from '../aside/log.js'
import { promote } from '../aside/promote.js'
import { isAside } from '../describe.js'
import { asKind, isTyped, lastOf, note, typed, typedIn } from '../events.js'

/** @import { Reins } from '../reins.js' */
/** @import { Event } from '../events.js' */
/** @import { Dsh } from '../types.js' */

const SERVICES = ['agents', 'sessions', 'sessionQuery', 'systemPrompt']
const HEAD_START_MS = 150

/** A reply reaches the log only when it is whole. @param {Dsh} ctx @returns {WeakMap<object, string>} by session */
function followReplies(ctx) {
  const replies = new WeakMap()
  ctx.on('agent/assistant-stream', (/** @type {Dsh} */ { agent: { session }, frame }) => {
    if (frame.type !== 'chunk') replies.delete(session)
    else if (frame.chunk.type === 'text-delta') replies.set(session, (replies.get(session) ?? '') + frame.chunk.text)
  })
  return replies
}

/**
 * The panel's first read and the first request to the model share DSH's one thread. The request goes first.
 * @param {Dsh} ctx @param {Dsh} agent
 */
async function headStart(ctx, agent) {
  const { promise: answering, resolve } = Promise.withResolvers()
  const forget = ctx.on('agent/assistant-stream', (/** @type {Dsh} */ sent) => {
    if (sent.agent.session === agent.session && sent.frame.type === 'chunk') resolve(undefined)
  })
  await Promise.race([answering, sleep(HEAD_START_MS)])
  forget()
}

/** DSH puts its context notes after the user's message. An aside's request ends on the question. @param {Dsh} ctx */
function putQuestionsLast(ctx) {
  /** @param {Dsh} step @param {() => Promise<Dsh>} next */
  async function reorder({ agent }, next) {
    const decision = await next()
    if (decision.kind !== 'enter' || !isAside(agent.session)) return decision
    const { true: questions = [], false: notes = [] } = Object.groupBy(decision.messages, (one) => `${isTyped(one)}`)
    return { ...decision, messages: [...notes, ...questions] }
  }
  ctx.on('agent/pre-step', reorder, { prepend: true })
}

/** @param {Dsh} ctx @param {Reins} reins */
function serve(ctx, reins) {
  const children = new Children(ctx)
  const replies = followReplies(ctx)
  /** @type {WeakMap<object, string>} */
  const standings = new WeakMap()
  const text = (/** @type {Dsh} */ { agent }) => standings.get(agent) ?? ''
  ctx.systemPrompt.context({ name: 'reins:aside', order: 10_000, text, interpolate: false })
  putQuestionsLast(ctx)
  spareInherited(ctx)

  /** @param {Dsh} session */
  const changed = (session) => isAside(session) && reins.publish(`aside:${session.id}`)
  ctx.on('agent/status', (/** @type {Dsh} */ { agent }) => void changed(agent.session))
  ctx.on('agent/inbox/inserted', (/** @type {Dsh} */ { agent }) => void changed(agent.session))
  ctx.on('session/event', (/** @type {Dsh} */ session, /** @type {Event} */ event) => {
    if (typedIn(event)) changed(session)
  })

  reins.handle(ctx, 'aside.fork', async ({ parent, aside, turn }) => {
    const { header, events, unfinished } = await observe(ctx, parent, ({ header, events }) => {
      const end = events.findIndex((event) => turn && asKind('turn-end', event)?.turn === turn)
      if (end >= 0) return { header, events: events.slice(0, end + 1) }
      return { header, events, unfinished: replies.get(ctx.sessions.get(parent)) }
    })
    await children.create(aside, header, events)
    return { turn: lastOf('turn-start', events)?.turn ?? 0, unfinished }
  })

  reins.handle(ctx, 'aside.send', async ({ aside, questions, standing, note: first, zone }) => {
    const agent = await children.load(aside)
    const cold = !standings.has(agent)
    standings.set(agent, standing)
    if (first) agent.inject(note(first))
    for (const { id } of questions) agent.inbox.remove(id)
    for (const { id, text } of questions) agent.followup(typed(text, id, zone))
    await ctx.sessions.flush(agent.session)
    if (cold) await headStart(ctx, agent)
  })

  reins.handle(ctx, 'aside.withdraw', async ({ aside, question }) => {
    const agent = await children.load(aside)
    const withdrawn = withdraw(agent, question)
    await ctx.sessions.flush(agent.session)
    return withdrawn
  })

  reins.handle(ctx, 'aside.activity', ({ aside }) =>
    observe(ctx, aside, ({ events, inheritedEventCount }) => ({
      running: ctx.agents.get(aside)?.status === 'running',
      steps: events.slice(inheritedEventCount).flatMap(stepsOf),
    })),
  )
  reins.handle(ctx, 'aside.wait', ({ aside }) => ctx.agents.get(aside)?.whenIdle())
  reins.handle(ctx, 'aside.stop', ({ aside }) => ctx.agents.get(aside)?.cancel({ kind: 'user' }, { keepInbox: true }))
  reins.handle(ctx, 'aside.unload', ({ aside }) => children.unload(aside))
  reins.handle(ctx, 'aside.promote', (params) => promote(ctx, params))

  const description = { en: 'Ask a side question, read-only', zh: '旁问：不打断主对话，只读' }
  reins.command(ctx, { name: 'btw', route: 'aside.command', description, hint: '<question>', recordInput: false })
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  reins.handle(ctx, 'aside.lacking', () => SERVICES.filter((name) => !ctx.get(name)))
  ctx.inject(SERVICES, (/** @type {Dsh} */ scope) => serve(scope, reins))
}
