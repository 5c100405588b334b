/** Ports: tracing, closing jobs and terminals for Python (dsh/host/ports.py), `/ports` and `port_list`. */
import { setTimeout as sleep } from 'node:timers/promises'
import { note, textsOf } from '../events.js'
import { explain } from '../ports/in-use.js'
import { trace } from '../ports/trace.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const REASON = 'The user stopped it to free its port.'
const LONGEST_WAIT_MS = 2 ** 31 - 1
const RUNS_COMMANDS = /^(bash|pwsh|run_code|job_output|terminal_(send|read))$/
/** Only a sieve, so that other results never cross the bridge. ports/advice.py decides. */
const IN_USE = /in use|addrinuse|already allocated|only one usage|10048|已在使用|被占用|只允许使用一次/gi

/** @param {Dsh} ctx @param {Reins} reins */
function explainInUse(ctx, reins) {
  /** @param {Dsh} exec @param {Dsh} result */
  async function ask(exec, result) {
    const mentions = [...textsOf(result).join('\n').matchAll(IN_USE)]
    return mentions.length ? explain(ctx, reins, exec, result, mentions) : ''
  }
  ctx.on('tools/post-execute', async (/** @type {Dsh} */ exec, /** @type {Dsh} */ result, /** @type {Dsh} */ next) => {
    const decision = await next()
    // A throw here would replace the result with an error.
    const text = exec.agent && RUNS_COMMANDS.test(exec.name) && (await ask(exec, result).catch(() => ''))
    return text ? { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), note(text)] } : decision
  })
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  reins.command(ctx, {
    name: 'ports',
    route: 'ports.command',
    description: { en: 'Show who holds each port, or free one', zh: '查看端口被谁占用，或释放端口' },
    hint: '[all | PORT | stop PORT]',
  })
  reins.tool(ctx, {
    name: 'port_list',
    route: 'ports.tool',
    description: 'List listening TCP ports and who holds them, with job ids for your own servers.',
    parameters: { type: 'object', properties: { port: { type: 'integer' } } },
  })
  explainInUse(ctx, reins)
  const tracing = trace(ctx, reins)

  /** @param {string} id @param {string} session */
  function closeJob(id, session) {
    const jobs = ctx.get('jobs')
    jobs.kill(id, session, REASON)
    // A job that ends with nobody waiting wakes its agent, so this wait outlasts the user's.
    return jobs.wait(id, LONGEST_WAIT_MS, session)
  }

  /** @param {string} id @param {string} session */
  function closeTerminal(id, session) {
    const agent = ctx.get('agents').get(session)
    const terminals = agent && tracing.terminals.get(agent)
    if (!terminals) throw new Error(`no terminal service is known for ${session}`)
    return terminals.kill(agent, id, REASON)
  }

  reins.handle(ctx, 'ports.tracing', () => {
    tracing.flush()
    return { pid: process.pid, marking: tracing.marking }
  })
  reins.handle(ctx, 'ports.close', ({ kind, id, session, waitMs }) => {
    const closing = kind === 'job' ? closeJob(id, session) : closeTerminal(id, session)
    return Promise.race([closing.then(() => true), sleep(waitMs, false, { ref: false })])
  })
}
