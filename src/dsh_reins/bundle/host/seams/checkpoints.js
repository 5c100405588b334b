/** Tells Python when turns, calls and background jobs end, passes its news to the agent, and offers `/undo`. */
import { randomUUID } from 'node:crypto'
import { ancestry, isAside } from '../describe.js'
import { decode, isTyped, note, textsOf } from '../events.js'
import { wrap } from '../reins.js'

/** @import { Event } from '../events.js' */
/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */
/** @typedef {{session: string, turn: number, workspace: string}} Turn */

const REQUEST_CHARS = 4000
const UNDO = 'undo'

/** @param {Dsh} ctx @param {Reins} reins */
function followTurns(ctx, reins) {
  /** @type {Map<string, Turn>} */
  const running = new Map()
  /** The last piece of news in each note that DSH has yet to log, by the note's id. @type {Map<string, number>} */
  const unlogged = new Map()

  /** @param {Dsh} session @param {number} number @param {Dsh[]} messages */
  async function begin(session, number, messages) {
    const workspace = ctx.get('sandboxPolicy')?.resolve({ session }).workspaceRoot ?? session.header.cwd
    const turn = { session: session.id, turn: number, workspace }
    running.set(session.id, turn)
    const request = messages.filter(isTyped).flatMap(textsOf).join(' ').slice(0, REQUEST_CHARS).toWellFormed()
    /** @type {[number, string][]} */
    const news = await reins.request('checkpoints.begin_turn', { ...turn, request })
    if (!news.length) return []
    const id = randomUUID()
    unlogged.set(id, Math.max(...news.map(([through]) => through)))
    return [note(news.map(([, text]) => text).join('\n\n'), id)]
  }

  ctx.on('agent/pre-step', async (/** @type {Dsh} */ { agent: { session }, turn }, /** @type {() => Dsh} */ next) => {
    const decision = await next()
    if (decision.kind !== 'enter' || running.get(session.id)?.turn === turn || isAside(session)) return decision
    // The step has claimed its prompts, and a throw would lose them.
    const notes = await begin(session, turn, decision.messages).catch((error) => {
      reins.tell(reins.wordsOf(error), 'warn')
      return []
    })
    return notes.length ? { ...decision, messages: [...notes, ...decision.messages] } : decision
  })
  ctx.on('session/event', (/** @type {Dsh} */ session, /** @type {Event} */ event) => {
    const decoded = decode(event)
    if (decoded.kind === 'message' && unlogged.has(decoded.message.id)) {
      reins.notify('checkpoints.told', { session: session.id, through: unlogged.get(decoded.message.id) })
      unlogged.delete(decoded.message.id)
    }
    if (decoded.kind === 'turn-end' && running.has(session.id)) {
      reins.notify('checkpoints.end_turn', running.get(session.id))
      running.delete(session.id)
    }
  })
  // A new worker must know them, or an undo could race one.
  reins.onWorker(ctx, () =>
    Promise.all([...running.values()].map((turn) => reins.request('checkpoints.begin_turn', turn))),
  )
}

/** @param {Dsh} ctx @param {Reins} reins */
function followCalls(ctx, reins) {
  /** Whether each live job has outlasted its call. Every shell call is a job. @type {Map<string, boolean>} */
  const jobs = new Map()
  /** @param {Dsh} session @param {string} id */
  const jobEnded = (session, id) =>
    reins.notify('checkpoints.job_ended', { session: session.id, ancestors: ancestry(ctx, session).ancestors, id })

  ctx.on('session/event', (/** @type {Dsh} */ session, /** @type {Event} */ event) => {
    const decoded = decode(event)
    if (decoded.kind === 'job-start') jobs.set(`${session.id} ${decoded.job}`, false)
    if (decoded.kind !== 'job-end') return
    if (jobs.get(`${session.id} ${decoded.job}`)) jobEnded(session, decoded.job)
    jobs.delete(`${session.id} ${decoded.job}`)
  })
  ctx.on('tools/result', (/** @type {Dsh} */ { agent, callId }, /** @type {Dsh} */ { value }) => {
    if (!agent) return
    const { session } = agent
    reins.notify('checkpoints.call_ended', { session: session.id, id: callId })
    if (typeof value?.jobId !== 'string') return
    if (jobs.has(`${session.id} ${value.jobId}`)) jobs.set(`${session.id} ${value.jobId}`, true)
    else jobEnded(session, value.jobId)
  })
}

/** DSH refuses a second command of one name, so ours gives way before another plugin's is added. @param {Dsh} ctx @param {Reins} reins */
function offerUndo(ctx, reins) {
  let withdraw = () => {}
  const ours = reins.definitionOf({
    name: UNDO,
    route: 'checkpoints.command',
    description: { en: "Take back the agent's changes to files", zh: '撤销智能体对文件的改动' },
    hint: '[turn N | call ID | all | redo] [path PATH]',
  })
  try {
    withdraw = ctx.commands.register(ours)
  } catch {
    return // Another plugin has it already.
  }
  wrap(ctx, ctx.commands, 'register', (register, [definition]) => {
    if (definition?.name === UNDO) withdraw()
    return register(definition)
  })
  reins.handle(ctx, 'checkpoints.yieldName', () => withdraw())
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  followTurns(ctx, reins)
  followCalls(ctx, reins)
  ctx.inject(['commands'], (/** @type {Dsh} */ scope) => offerUndo(scope, reins))
}
