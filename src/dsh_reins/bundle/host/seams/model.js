/** DSH's model service, for Python's own questions (dsh/host/model.py). */

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** @param {AsyncIterable<Dsh>} chunks */
export async function collect(chunks) {
  const completion = { text: '', finish: 'error', failure: '' }
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') completion.text += chunk.text
    if (chunk.type === 'finish') {
      const { kind, failure } = chunk.reason
      completion.finish = kind
      completion.failure = failure ? `${failure.code}: ${failure.message}` : ''
    }
  }
  return completion
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  ctx.inject(['llm', 'sessions'], (/** @type {Dsh} */ scope) => {
    reins.handle(scope, 'model.route', ({ session }) => {
      const config = scope.sessions.get(session)?.requestHeader()?.config
      if (!config) throw new Error(`session ${session} has not used a model yet`)
      return { provider: config.provider, model: config.model, reasoningEffort: config.reasoningEffort }
    })
    reins.handle(scope, 'model.info', async ({ provider, model }) => {
      const info = await scope.llm.resolveModelInfo(provider, model)
      return {
        efforts: info.reasoning?.efforts.map((/** @type {Dsh} */ effort) => effort.id),
        contextWindow: info.context?.contextWindow,
        defaultMaxTokens: info.defaultMaxTokens,
      }
    })
    // No `sessionId` here: DSH would attach that session's whole log to the request.
    reins.handle(scope, 'model.complete', ({ route, system, prompt, maxTokens }, signal) => {
      const messages = [{ role: 'user', content: [{ type: 'text', text: prompt }] }]
      return collect(scope.llm.stream({ ...route, system, messages, maxTokens, signal }))
    })
  })
}
