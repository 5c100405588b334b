/** Asks Python who holds the address that a command could not bind. */
import { ancestry } from '../describe.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const KEPT_AROUND = 1500
const PLACES_KEPT = 8
const TIMEOUT_MS = 10_000

/**
 * @param {Dsh} ctx @param {Reins} reins @param {Dsh} exec @param {Dsh} result
 * @param {RegExpExecArray[]} mentions Each place in the result's text that may be about an address in use.
 * @returns {Promise<string>} A note for the model, or nothing.
 */
export function explain(ctx, reins, { name, agent: { session }, arguments: given, signal }, result, mentions) {
  const job = name === 'job_output' ? ctx.get('jobs').get(given.job_id, session.id) : undefined
  const places = [mentions[0], ...mentions.slice(1).slice(1 - PLACES_KEPT)]
  const near = places.map(({ input, index }) =>
    // Half of a port's number would name another port.
    `${input}\n`.slice(Math.max(index - KEPT_AROUND, 0), index + KEPT_AROUND).replace(/\d{1,5}$/, ''),
  )
  const failure = {
    session: ancestry(ctx, session).ancestors.at(-1) ?? session.id,
    folder: session.header.cwd ?? '',
    output: near.join('\n').toWellFormed(),
    command: String(job?.label ?? given.command ?? given.text ?? given.code ?? '').toWellFormed(),
    failed: Boolean(result.isError || result.value?.exitCode || job?.finishedAt),
  }
  return reins.request('ports.in_use', failure, { signal, timeoutMs: TIMEOUT_MS })
}
