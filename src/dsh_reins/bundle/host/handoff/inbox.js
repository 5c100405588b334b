/** Moving waiting messages between inboxes. A message keeps its id, so sending it twice has no effect. */
import { setTimeout as sleep } from 'node:timers/promises'
import { appendMessage, appendTodos, decode, forwards, isGoalRound, isTyped } from '../events.js'

/** @import { Lane, Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */
/** @typedef {{lane: Lane, message: Message}} Waiting */
/** @typedef {{ids: string[], since: number}} Owed */

const ENTRY_WAIT_MS = 10_000
const ENTRY_POLL_MS = 5

/** DSH's goal driver makes each round's prompt itself, and refuses any other. @param {Message} message */
const travels = (message) => !isGoalRound(message)

/** What a session's log says of its inbox. @param {Dsh} session */
function readInbox(session) {
  /** @type {Map<string, Waiting & {seq: number}>} */
  const sent = new Map()
  const entered = new Set()
  for (const logged of forwards(session)) {
    const event = decode(logged)
    if (event.kind === 'message') entered.add(event.message.id)
    if (event.kind !== 'inbox') continue
    for (const message of event.inserted) sent.set(message.id, { lane: event.lane, message, seq: logged.seq })
  }
  return { sent, entered }
}

/** @param {Dsh} agent @returns {Message[]} */
export const queuedIn = (agent) => [...agent.inbox.nextStep, ...agent.inbox.nextTurn]

/**
 * The messages that a session has taken and not yet shown its model, oldest first.
 * After a restart only the log still has those that were claimed, or dropped at shutdown: `owed` names them.
 * @param {Dsh} agent @param {Message[]} claimed @param {Owed | null} owed @returns {Waiting[]}
 */
export function waitingIn(agent, claimed, owed) {
  const { sent, entered } = readInbox(agent.session)
  const held = [...claimed, ...queuedIn(agent)]
  const later = owed ? [...sent.values()].filter(({ seq }) => seq >= owed.since) : []
  const ids = new Set([...(owed?.ids ?? []), ...[...later.map(({ message }) => message), ...held].map(({ id }) => id)])
  return [...ids]
    .flatMap((id) => (entered.has(id) ? [] : (sent.get(id) ?? [])))
    .filter(({ message }) => travels(message))
}

/** The messages that a step had claimed, and not yet shown its model, when DSH last ended. @param {Dsh} session @returns {Message[]} */
export function strandedIn(session) {
  /** @type {Record<string, Message[]>} */
  const lanes = { 'next-step': [], 'next-turn': [] }
  const claimed = new Map()
  for (const logged of forwards(session)) {
    const event = decode(logged)
    if (event.kind === 'message' || (event.kind === 'turn-end' && !event.endedWithDsh)) claimed.clear()
    if (event.kind !== 'inbox') continue
    const removed = lanes[event.lane].splice(event.start, event.removed, ...event.inserted)
    // A claim that a fork inherits was its parent's.
    if (event.claim && session.isOwnSeq(logged.seq)) for (const message of removed) claimed.set(message.id, message)
    for (const { id } of event.inserted) claimed.delete(id)
  }
  return [...claimed.values()]
}

/** Put claimed messages back at the head of the inbox. @param {Dsh} agent @param {Message[]} claimed */
export function park(agent, claimed) {
  if (claimed.length === 0) return
  const { sent } = readInbox(agent.session)
  const queued = new Set(queuedIn(agent).map(({ id }) => id))
  for (const message of claimed.filter(travels).toReversed()) {
    if (!queued.has(message.id)) agent.inbox.prepend(sent.get(message.id)?.lane ?? 'next-step', message)
  }
}

/**
 * Leaves a held step as DSH leaves one that the user stops: its prompts are in the conversation, and will not run.
 * @param {Dsh} agent @param {Message[]} claimed @returns {Message[]} those prompts
 */
export function recordStopped(agent, claimed) {
  const notes = claimed.filter((message) => !isTyped(message))
  park(agent, notes)
  // A message ahead of the first system prompt would make the log unreadable.
  const prompts = agent.session.surface.nodes.length ? claimed.filter(isTyped) : []
  for (const message of prompts) appendMessage(agent.session, message)
  return prompts
}

/** The last message wakes the agent, so that its first step finds them all in order. @param {Dsh} agent @param {Waiting[]} waiting @param {boolean} wake */
function send(agent, waiting, wake) {
  for (const { message } of waiting) agent.inbox.remove(message.id)
  for (const [index, { lane, message }] of waiting.entries()) {
    agent.send(message, lane, wake && index === waiting.length - 1)
  }
}

/** Give a session back what it was waiting on when DSH ended. @param {Dsh} ctx @param {Dsh} agent @param {Waiting[]} waiting @param {Message[]} claimed */
export async function requeue(ctx, agent, waiting, claimed) {
  const missing = waiting.filter(({ message }) => !claimed.some(({ id }) => id === message.id))
  send(agent, missing, true)
  await ctx.sessions.flush(agent.session)
}

/** What this process has sent to each agent. @type {WeakMap<object, Set<string>>} */
const delivered = new WeakMap()

/** Returns once the messages are on disk. @param {Dsh} ctx @param {Dsh} agent @param {Waiting[]} waiting @param {boolean} wake */
export async function deliver(ctx, agent, waiting, wake) {
  const { session } = agent
  const done = delivered.get(agent) ?? new Set()
  delivered.set(agent, done)
  const { entered } = readInbox(session)
  const fresh = waiting.filter(({ message }) => !done.has(message.id) && !entered.has(message.id))
  const todos = ctx.sessionProjections.stateOf(session, 'todos')
  const starts = wake && fresh.length > 0 && agent.status === 'idle'
  const before = session.surface.nodes.length
  const isFirstTurn = ctx.sessionProjections.stateOf(session, 'turnBoundary').lastTurn === 1
  ctx.agents.withoutInitiator(() => send(agent, fresh, wake))
  for (const { message } of fresh) done.add(message.id)
  if (starts && isFirstTurn && todos) appendTodos(session, todos) // DSH clears them as a turn starts.
  // Between its claim and its step, a message is in neither the inbox nor the conversation: a crash would lose it.
  const waits = () => starts && agent.status === 'running' && session.surface.nodes.length === before
  for (const until = Date.now() + ENTRY_WAIT_MS; waits() && Date.now() < until; ) await sleep(ENTRY_POLL_MS)
  await ctx.sessions.flush(session)
}
