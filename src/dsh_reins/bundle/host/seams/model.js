/** DSH's model service, for Python's own questions (dsh/host/model.py). */

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** @param {AsyncIterable<Dsh>} chunks */
async function collect(chunks) {
  const completion = { text: '', finish: 'error', failure: '', retryAfterMs: 0, tokens: 0 }
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') completion.text += chunk.text
    if (chunk.type === 'usage') {
      const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage
      completion.tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
    }
    if (chunk.type === 'finish') {
      const { kind, failure } = chunk.reason
      completion.finish = kind
      completion.failure = failure ? `${failure.code}: ${failure.message}` : ''
      completion.retryAfterMs = failure?.providerRetryAfterMs ?? 0
    }
  }
  return completion
}

/** The variable in which a provider's settings say that its key is. @param {Dsh} ctx @param {string} provider */
function keyVariableOf(ctx, provider) {
  const entry = ctx.llm.listConfigurableProviders().find((/** @type {Dsh} */ each) => each.provider === provider)
  const sections = ctx.get('settings')?.describe({ redactSecrets: true }) ?? []
  let settings = sections.find((/** @type {Dsh} */ each) => each.ns === entry?.settingsNs)?.value
  for (const key of entry?.settingsPath ?? []) settings = settings?.[key]
  return settings?.apiKeyEnv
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
    reins.handle(scope, 'model.complete', async ({ route, system, prompt, maxTokens, session, headerId }, signal) => {
      const messages = [{ role: 'user', content: [{ type: 'text', text: prompt }] }]
      const request = { ...route, system, messages, ...(maxTokens && { maxTokens }), sessionId: headerId, signal }
      const completion = await collect(scope.llm.stream(request))
      if (session) ctx.emit('reins/model-used', { session, tokens: completion.tokens })
      return completion
    })
    reins.handle(scope, 'model.provider', async ({ provider }) => {
      const name = provider || ctx.get('agentDefaultModel').currentSelection().provider
      const variable = keyVariableOf(scope, name)
      return {
        name,
        isSetUp: scope.llm.listProviders().some((/** @type {Dsh} */ each) => each.id === name),
        lacksKey: Boolean(variable) && !(await ctx.get('credentials').describe(variable)).configured,
      }
    })
  })
}
