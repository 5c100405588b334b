/** The agent's own questions. DSH's timed form of the tool gives them an end, and keeps each open for a late answer. */
import { randomUUID } from 'node:crypto'
import { lateAnswer } from '../events.js'
import { open, wrap } from '../reins.js'
import { describeAgent } from './reports.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */
/** @import { Reports } from './reports.js' */

const TOOL = 'ask_user_question'
/** While the worker is down. */
const USUAL_SECONDS = 600

/** @param {Dsh} question */
const described = ({ id, question, options = [], multiSelect }) => ({
  id,
  question,
  options: options.map((/** @type {Dsh} */ option) => option.label),
  multiSelect: Boolean(multiSelect),
})

/** DSH's presets mount the form that waits for ever, so the timed one is built here. @param {Dsh} scope @returns {Promise<Dsh>} */
async function timedTool(scope) {
  const { apply } = await import('@deepseek-ai/dsh-tool-ask-user')
  return new Promise((register) =>
    apply({ tools: { register }, userQuestions: scope.userQuestions }, { mode: 'timed' }),
  )
}

/** @param {Dsh} scope @param {Reins} reins @param {Reports} reports */
export async function timeQuestions(scope, reins, reports) {
  const timed = await timedTool(scope)
  /** Answers a question that still waits, by session and call. @type {Map<string, (answer: object) => void>} */
  const waiting = new Map()

  /** @param {Dsh} session @param {object} asked @param {string} callId @param {() => Promise<Dsh>} wait */
  async function reported(session, callId, asked, wait) {
    reports.add(session, 'asked', { callId, ...asked })
    let outcome = 'withdrawn'
    try {
      const result = await wait()
      outcome = result.pending ? 'unanswered' : 'answered'
      return result
    } finally {
      reports.add(session, 'settled', { callId, outcome })
    }
  }

  /** @param {Dsh} args @param {Dsh} exec */
  async function execute(args, exec) {
    await reports.heard()
    const timeout = await reins
      .request('unattended.patience', describeAgent(scope, exec.agent.session), { signal: exec.signal })
      .catch(() => USUAL_SECONDS)
    return timed.execute({ ...args, timeout }, exec)
  }

  /** DSH keeps a question open only if the tool declares `timeout`. The stock words stay: the timed ones are longer. @param {Dsh} stock */
  const inPlaceOf = (stock) => ({
    ...timed,
    description: stock.description,
    parameters: { ...stock.parameters, properties: { ...stock.parameters.properties, timeout: { type: 'integer' } } },
    execute,
  })
  /** @type {WeakMap<object, object>} */
  const replacements = new WeakMap()
  wrap(scope, scope.tools, 'view', (view, args) => {
    const found = view(...args)
    const stock = found.visible.get(TOOL)
    if (stock && !replacements.has(stock)) replacements.set(stock, inPlaceOf(stock))
    if (stock) found.visible.set(TOOL, replacements.get(stock))
    return found
  })

  wrap(scope, scope.userQuestions, 'askTimed', (ask, args) => {
    const [{ agent, questions }, callId] = args
    if (agent.session.header.origin === 'subagent') return ask(...args) // DSH refuses it.
    return reported(agent.session, callId, { questions: questions.map(described), timed: true }, () => ask(...args))
  })

  /** @param {Dsh} request @param {() => Promise<Dsh>} next */
  function onRequest({ agent, questions, wait }, next) {
    if (!agent) return next()
    if (!wait) {
      const plan = questions.find((/** @type {Dsh} */ { intent }) => intent?.kind === 'plan-review')?.detail
      return reported(agent.session, randomUUID(), { questions: questions.map(described), timed: false, plan }, next)
    }
    const key = `${agent.id} ${wait.callId}`
    const fromPage = new Promise((resolve) => waiting.set(key, resolve))
    return Promise.race([fromPage, next()]).finally(() => waiting.delete(key))
  }
  scope.on('user-questions/request', onRequest, { prepend: true })

  reins.handle(scope, 'unattended.answer', async ({ session, callId, questions, answers }) => {
    const settle = waiting.get(`${session} ${callId}`)
    if (settle) return settle({ answers })
    const agent = await open(scope, session)
    // After a handoff, the session that goes on has no such card.
    if (!scope.userQuestions.answer(agent, callId, { answers })) agent.steer(lateAnswer(callId, questions, answers))
  })
}
