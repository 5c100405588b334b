/**
 * The one module that knows how DSH writes its session events and messages. The rest of the host half reads an event
 * through `decode`, and writes one through the functions at the end. Python's counterpart is dsh/events.py.
 */
import { randomUUID } from 'node:crypto'

/** @typedef {{type: string, text?: string}} Block */
/** @typedef {{kind: string, baseline?: boolean, rpcId?: string, clientTimeZone?: string, callId?: string, outcome?: string, reinsEdit?: object}} Source */
/** @typedef {{id: string, role: string, content: Block[], source: Source}} Message */
/** @typedef {{provider: string, model: string, reasoningEffort?: string}} Route */
/** @typedef {'next-step' | 'next-turn'} Lane */
/** @typedef {'append' | {op: 'replace', startSeq: number, endSeq: number}} SurfaceOp */

/**
 * What DSH logs, for the types that we read.
 * @typedef {{type: 'user/message', data: Message}
 *   | {type: 'system/message', data: {message: Message}}
 *   | {type: 'assistant/message', data: {message: Message, stream: unknown[], usage?: object}}
 *   | {type: 'agent/inbox/spliced',
 *      data: {target: Lane, start: number, removedCount?: number, inserted: Message[], outcome?: string}}
 *   | {type: 'tool/call', data: {callId: string, name: string}}
 *   | {type: 'tool/result', data: {message: {toolCallId: string, isError?: boolean, content: Block[]}, meta?: unknown}}
 *   | {type: 'tool/ptc-dispatch-start', data: {subCallId: string, name: string}}
 *   | {type: 'tool/ptc-dispatch', data: {subCallId: string, name: string, isError?: boolean, content: Block[]}}
 *   | {type: 'job/registered' | 'job/settled', data: {jobId: string}}
 *   | {type: 'turn/start', data: {turn: number}}
 *   | {type: 'turn/end', data: {turn: number, reason: {kind: string, reason?: {kind: string}, error?: {message: string, code?: string}}}}
 *   | {type: 'compaction/start' | 'compaction/summary', data: object}
 *   | {type: 'agent-preset/selected', data: {agentPreset: string}}
 *   | {type: 'permission/preset', data: {preset: string}}
 *   | {type: 'session/title', data: {title: string}}
 *   | {type: 'model/selection', data: Route}
 *   | {type: 'request/header', data: {header: {config: Route}}}} Body
 * @typedef {Body & {seq: number, time: number, surfaceOp?: SurfaceOp, sourceEventSeqs?: number[]}} Event
 */

/**
 * The part of a loaded session that holds its events.
 * @typedef {object} Log
 * @property {number} seq The number of events so far.
 * @property {(seq: number) => Event} eventAt
 * @property {(type: string, data: object, options?: object) => void} append
 */

/**
 * What an event means. A `message` is anything put to the model as the user's, typed or not. An `inbox` change is a
 * `claim` when a step takes the messages that it removes. A `result` has its tool's `name`, or the place of its call.
 * @typedef {{kind: 'message', message: Message, appended: boolean}
 *   | {kind: 'system', message: Message}
 *   | {kind: 'answer', message: Message, measured: boolean}
 *   | {kind: 'inbox', lane: Lane, start: number, removed: number, inserted: Message[], claim: boolean}
 *   | {kind: 'call', callId: string, name: string}
 *   | {kind: 'result', callId: string, failed: boolean, name?: string, callSeq?: number}
 *   | {kind: 'job-start', job: string}
 *   | {kind: 'job-end', job: string}
 *   | {kind: 'turn-start', turn: number}
 *   | {kind: 'turn-end', turn: number, outcome: string, error?: string, code?: string, endedWithDsh: boolean}
 *   | {kind: 'compacting'}
 *   | {kind: 'compacted'}
 *   | {kind: 'preset', preset: string}
 *   | {kind: 'permission-mode', mode: string}
 *   | {kind: 'title', title: string}
 *   | {kind: 'model', route: Route}
 *   | {kind: 'request', route: Route}
 *   | {kind: 'other'}} Decoded
 */

const APPEND = { surfaceOp: 'append' }

/** @param {Event} event @returns {Decoded} */
export function decode({ type, data, surfaceOp, sourceEventSeqs }) {
  switch (type) {
    case 'user/message':
      return { kind: 'message', message: data, appended: surfaceOp === 'append' }
    case 'system/message':
      return { kind: 'system', message: data.message }
    case 'assistant/message':
      return { kind: 'answer', message: data.message, measured: Boolean(data.usage) }
    case 'agent/inbox/spliced': {
      const { target: lane, start, removedCount: removed = 0, inserted, outcome } = data
      return { kind: 'inbox', lane, start, removed, inserted, claim: !outcome }
    }
    case 'tool/call':
      return { kind: 'call', callId: data.callId, name: data.name }
    case 'tool/ptc-dispatch-start':
      return { kind: 'call', callId: data.subCallId, name: data.name }
    case 'tool/result': {
      const { toolCallId: callId, isError } = data.message
      return { kind: 'result', callId, failed: Boolean(isError), callSeq: sourceEventSeqs?.[0] }
    }
    case 'tool/ptc-dispatch':
      return { kind: 'result', callId: data.subCallId, failed: Boolean(data.isError), name: data.name }
    case 'job/registered':
      return { kind: 'job-start', job: data.jobId }
    case 'job/settled':
      return { kind: 'job-end', job: data.jobId }
    case 'turn/start':
      return { kind: 'turn-start', turn: data.turn }
    case 'turn/end': {
      const { kind: outcome, reason, error } = data.reason
      const endedWithDsh = outcome === 'interrupted' || reason?.kind === 'disposed'
      return { kind: 'turn-end', turn: data.turn, outcome, error: error?.message, code: error?.code, endedWithDsh }
    }
    case 'compaction/start':
      return { kind: 'compacting' }
    case 'compaction/summary':
      return { kind: 'compacted' }
    case 'agent-preset/selected':
      return { kind: 'preset', preset: data.agentPreset }
    case 'permission/preset':
      return { kind: 'permission-mode', mode: data.preset }
    case 'session/title':
      return { kind: 'title', title: data.title }
    case 'model/selection':
      return { kind: 'model', route: data }
    case 'request/header':
      return { kind: 'request', route: data.header.config }
    default:
      return { kind: 'other' }
  }
}

/**
 * The event, decoded, if it is of this kind.
 * @template {Decoded['kind']} K
 * @param {K} kind @param {Event | undefined} event @returns {Extract<Decoded, {kind: K}> | undefined}
 */
export function asKind(kind, event) {
  const decoded = event && decode(event)
  return decoded?.kind === kind ? /** @type {Extract<Decoded, {kind: K}>} */ (decoded) : undefined
}

/** @template {Decoded['kind']} K @param {K} kind @param {Event[]} events */
export function lastOf(kind, events) {
  const last = events.findLast((event) => asKind(kind, event))
  return asKind(kind, last)
}

/** @template {Decoded['kind']} K @param {K} kind @param {Iterable<Event>} events */
export const allOf = (kind, events) => [...events].flatMap((event) => asKind(kind, event) ?? [])

/** A session's events, oldest first. @param {Log} session @returns {Generator<Event>} */
export function* forwards(session, from = 0) {
  for (let seq = from; seq < session.seq; seq += 1) yield session.eventAt(seq)
}

/** A session's events, newest first. @param {Log | undefined} session @returns {Generator<Event>} */
export function* backwards(session) {
  if (session) for (let seq = session.seq - 1; seq >= 0; seq -= 1) yield session.eventAt(seq)
}

/** The tool that a call or a result belongs to. @param {Log} session @param {Decoded} event */
export function toolOf(session, event) {
  if (event.kind === 'result' && event.callSeq !== undefined)
    return asKind('call', session.eventAt(event.callSeq))?.name
  return event.kind === 'call' || event.kind === 'result' ? event.name : undefined
}

/** The text of a message or of a tool's result. @param {{content: Block[]}} message */
export const textsOf = ({ content }) => content.flatMap(({ type, text }) => (type === 'text' && text) || [])

/** The text of a `result`. @param {Event} event */
export function resultTextOf({ type, data }) {
  if (type === 'tool/result') return textsOf(data.message).join('\n')
  return type === 'tool/ptc-dispatch' ? textsOf(data).join('\n') : ''
}

/** Whether a person typed it. DSH's own notes, and ours, also have the user's role. @param {Message} message */
export const isTyped = (message) => message.source?.kind === 'user'

/** The message that a person typed, if the event is one. @param {Event} event */
export function typedIn(event) {
  const message = asKind('message', event)?.message
  return message && isTyped(message) ? message : undefined
}

/** A prompt that DSH's goal driver made for one round. @param {Message} message */
export const isGoalRound = (message) => message.source.kind === 'goal'

/** The user's answer to a question card, given after its call had returned. @param {Message} message */
export const isLateAnswer = (message) => message.source.kind === 'user-question-reply'

/** Text from AGENTS.md and its like. `whole` text replaces all that came before. @param {Message} message */
export function instructionsIn(message) {
  if (message.source.kind !== 'agent-instructions') return undefined
  return { texts: textsOf(message), whole: message.source.baseline === true }
}

/** The places of a replacing event and of the first one that it replaces; else none. @param {Event} event */
export const replacementIn = ({ seq, surfaceOp }) => (typeof surfaceOp === 'object' ? [seq, surfaceOp.startSeq] : [])

/** The event without its token timings or its tool card's data, which no model reads. @param {Event} event @returns {Event} */
export function withoutDisplayData(event) {
  if (event.type === 'assistant/message') return { ...event, data: { ...event.data, stream: [] } }
  if (event.type !== 'tool/result') return event
  const { meta, ...data } = event.data
  return { ...event, data }
}

/** A message for the model that no reader of the log takes for the user's. @param {string} text @param {string} id @returns {Message} */
export const note = (text, id = randomUUID()) => ({
  id,
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'plugin:reins' },
})

/** A handoff's brief. What the user changed in it is kept beside it, where no model reads it. @param {string} text @param {object | null} edit @returns {Message} */
export function briefMessage(text, edit) {
  const message = note(text)
  return edit ? { ...message, source: { ...message.source, reinsEdit: edit } } : message
}

/** Words that the user typed into one of our screens. @param {string} text @param {string} id @param {string} [zone] @returns {Message} */
export const typed = (text, id, zone) => ({
  ...note(text, id),
  source: { kind: 'user', rpcId: id, ...(zone && { clientTimeZone: zone }) },
})

/** The user's answer to a question, as DSH itself delivers a late one. @param {string} callId @param {object[]} questions @param {object[]} answers @returns {Message} */
export const lateAnswer = (callId, questions, answers) => ({
  ...note(
    JSON.stringify({ kind: 'answer_to_pending_question', tool: 'ask_user_question', callId, questions, answers }),
  ),
  source: { kind: 'user-question-reply', callId, outcome: 'answered' },
})

/** Unlike an injected message it survives a shutdown. The session must have had a turn. @param {Log} session @param {Message} message */
export const appendMessage = (session, message) => session.append('user/message', message, APPEND)

/** @param {Log} session @param {unknown[]} todos */
export const appendTodos = (session, todos) => session.append('todo/write', { todos })

/** @param {Log} session @param {string} preset */
export const appendPermissionMode = (session, preset) => session.append('permission/preset', { preset })

/** Makes a new session a hidden child that can only read, and never asks. @param {Log} session */
export function appendAsideSetup(session) {
  session.append('subagent/descriptor', { version: 3, mode: 'one-shot', provider: 'reins', label: 'aside' })
  session.append('sandbox/mode', { mode: 'read-only' })
  session.append('approval/policy', { policy: 'never' })
}

/**
 * @typedef {object} Seed What a new session starts with.
 * @property {{preset?: string, sandbox?: string, approval?: string}} permissions
 * @property {Route} [route]
 * @property {boolean} planning
 * @property {string} [folder] Where it works, if not in its workspace's root.
 * @property {Message} system
 * @property {Message[]} messages
 * @property {unknown[]} [todos]
 */

/** One finished turn, in only DSH's own types and in an order that its cold read accepts. @param {Seed} seed */
export function seedEvents({ permissions: { preset, sandbox, approval }, route, planning, folder, ...seed }) {
  const first = { turn: 1, step: 1 }
  return [
    preset && { type: 'permission/preset', data: { preset } },
    sandbox && { type: 'sandbox/mode', data: { mode: sandbox } },
    approval && { type: 'approval/policy', data: { policy: approval } },
    route && { type: 'model/selection', data: route },
    planning && { type: 'plan/mode', data: { active: true } },
    folder && { type: 'working-directory/change', data: { cwd: folder } },
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: first },
    { type: 'system/message', data: { ...first, message: { ...seed.system, id: randomUUID() } }, ...APPEND },
    ...seed.messages.map((data) => ({ type: 'user/message', data, ...APPEND })),
    seed.todos && { type: 'todo/write', data: { todos: seed.todos } },
    { type: 'step/end', data: first },
    { type: 'turn/end', data: { turn: 1, reason: { kind: 'completed' } } },
  ]
    .filter(Boolean)
    .map((event, seq) => ({ ...event, seq, time: Date.now() }))
}
