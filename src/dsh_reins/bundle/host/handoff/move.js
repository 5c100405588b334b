/** The steps of a move. Each may be repeated after a crash, to the same result. */
import { allOf, appendMessage, forwards, seedEvents } from '../events.js'
import { chosenModel } from './read.js'

/** @import { Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx @param {Dsh} session @param {Message} brief */
function seedOf(ctx, session, brief) {
  /** @param {string} key */
  const state = (key) => ctx.sessionProjections.stateOf(session, key)
  const folder = state('workingDirectory')
  const prompts = allOf('system', forwards(session)).map(({ message }) => message)
  return seedEvents({
    permissions: state('permissions') ?? {},
    route: chosenModel(ctx, session),
    planning: Boolean(state('plan')?.active),
    folder: folder === session.header.cwd ? undefined : folder,
    // An empty head would push the real system prompt into the middle of the history.
    system: prompts.findLast(({ content }) => content.length > 0) ?? prompts[0],
    messages: [brief],
    todos: state('todos'),
  })
}

/** Writes the new session and lets go of it: an agent that we hold would end with this plugin. @param {Dsh} ctx @param {Dsh} source @param {string} sessionId @param {Message} brief */
export async function create(ctx, source, sessionId, brief) {
  const { session } = source
  const agentPreset = ctx.get('agentPresets')?.composedPreset(source.ctx)
  const meta = { cwd: session.header.cwd, parentSession: session.id, ...(agentPreset && { agentPreset }) }
  const seed = seedOf(ctx, session, brief)
  const handle = await ctx.agents.withoutInitiator(() => ctx.agents.create({ sessionId, seed, meta }))
  try {
    await ctx.sessions.flush(handle.agent.session)
  } finally {
    await handle.dispose()
  }
}

/** Whether DSH loads the new session from disk, brief and all. @param {Dsh} ctx @param {string} target */
export async function readBack(ctx, target) {
  const { agent, error } = await ctx.sessionController.resolveAgent(target)
  if (error?.code === 'session/writer-held') throw error
  return Boolean(agent && allOf('message', forwards(agent.session)).length)
}

/** Title, workspace and pin. @param {Dsh} ctx @param {string} source @param {string} target */
export async function place(ctx, source, target) {
  const titles = ctx.get('sessionTitle')
  const title = titles?.get(ctx.sessions.get(source))?.title
  if (title && !titles.get(ctx.sessions.get(target))) titles.rename(ctx.sessions.get(target), title)
  const registry = ctx.workspaceRegistry
  const workspace = registry.list().find((/** @type {Dsh} */ { sessionIds }) => sessionIds.includes(source))
  await workspace?.attachSession(target)
  if (registry.pinnedSessionIds.includes(source)) await registry.pinSession(target)
}

/** Each row changes session in one write. Making it anew would lose its id and its timing, and a crash could double it. @param {Dsh} ctx @param {string} source @param {string} target */
export async function moveSchedules(ctx, source, target) {
  const schedule = ctx.get('schedule')
  if (!(await schedule?.list({ sessionId: source }))?.length) return
  await schedule.serialize(async () => {
    const tasks = (await schedule.getDomain()).table('tasks')
    for (const [id, task] of [...tasks.entries()]) {
      if (task.sessionId === source) await tasks.put(id, { ...task, sessionId: target })
    }
    schedule.emitChanged()
  })
}

/**
 * @param {Dsh} ctx @param {Dsh} source @param {Dsh} target
 * @param {{objective: string, rounds: number, state: 'armed' | 'disarmed' | 'paused' | 'blocked', reason: unknown}} next
 */
export function takeGoal(ctx, source, target, { objective, rounds, state, reason }) {
  const goals = ctx.get('goals')
  goals.disarm(source)
  if (goals.get(target)) return
  const goal = goals.create(target, { objective, maxGoalRounds: rounds })
  if (state === 'paused') goals.pause(target, goal)
  if (state === 'blocked') goals.block(target, goal, reason)
  if (state === 'disarmed') goals.disarm(target)
}

/** Adds the messages to the conversation, each only once, and runs nothing. @param {Dsh} ctx @param {Dsh} session @param {Message[]} messages */
export async function record(ctx, session, messages) {
  const known = new Set(allOf('message', forwards(session)).map(({ message }) => message.id))
  for (const message of messages) if (!known.has(message.id)) appendMessage(session, message)
  await ctx.sessions.flush(session)
}

/** Never with `stopActivity`, which kills jobs. False if DSH refuses. @param {Dsh} ctx @param {Dsh} session */
export async function archive(ctx, session) {
  // The held turn is about to end, and shell jobs run on in an archived session.
  /** @param {Dsh} asked @param {() => Promise<Dsh[]>} next */
  const overlook = async ({ sessionId }, next) =>
    (await next()).filter(({ kind }) => sessionId !== session.id || !['turn', 'job'].includes(kind))
  const stop = ctx.on('workspace/session-activity', overlook, { prepend: true })
  try {
    await ctx.workspaceRegistry.archiveSession(session.id)
    return true
  } catch (error) {
    if (Object(error).name === 'WorkspaceActiveSessionError') return false
    throw error
  } finally {
    stop()
  }
}
