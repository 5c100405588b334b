/** When a command could not bind its address, adds Python's note of who holds it. */
import { ancestry } from '../describe.js'
import { attempt, note } from '../reins.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const RUNS_COMMANDS = /^(bash|pwsh|run_code|job_output|terminal_(send|read))$/
/** Only a sieve, so that other results never cross the bridge. ports/advice.py decides. */
const IN_USE = /in use|addrinuse|already allocated|only one usage|10048|已在使用|被占用|只允许使用一次/i
const KEPT_AROUND = 2000
const TIMEOUT_MS = 10_000

/** @param {Dsh} ctx @param {Reins} reins @param {Dsh} exec @param {Dsh} result @returns {Promise<string> | undefined} */
function ask(ctx, reins, { name, agent, arguments: given, signal }, result) {
  if (!agent || !RUNS_COMMANDS.test(name)) return
  /** @type {string} */
  const text = result.content.map((/** @type {Dsh} */ block) => block.text ?? '').join('\n')
  const at = text.search(IN_USE)
  if (at < 0) return
  const { session } = agent
  const job = name === 'job_output' ? ctx.get('jobs').get(given.job_id, session.id) : undefined
  const near = text.slice(Math.max(at - KEPT_AROUND, 0), at + KEPT_AROUND)
  const failure = {
    session: ancestry(ctx, session).ancestors.at(-1) ?? session.id,
    folder: session.header.cwd ?? '',
    output: `${near}\n${text.slice(at + KEPT_AROUND).slice(-KEPT_AROUND)}`.toWellFormed(),
    command: String(job?.label ?? given.command ?? given.text ?? given.code ?? '').toWellFormed(),
    failed: Boolean(result.isError || result.value?.exitCode || job?.finishedAt),
  }
  return reins.request('ports.in_use', failure, { signal, timeoutMs: TIMEOUT_MS })
}

/** @param {Dsh} ctx @param {Reins} reins */
export function explainInUse(ctx, reins) {
  ctx.on('tools/post-execute', async (/** @type {Dsh} */ exec, /** @type {Dsh} */ result, /** @type {Dsh} */ next) => {
    const decision = await next()
    // A throw here would replace the result with an error.
    const text = await attempt(() => ask(ctx, reins, exec, result)).catch(() => '')
    return text ? { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), note(text)] } : decision
  })
}
