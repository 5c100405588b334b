/** The row that stands in for an isolated plugin. Its tools are ordinary ones here, so each call is reviewed. */
import { isDeepStrictEqual } from 'node:util'
import { Child } from './child.mjs'

/** @import { Config, Dsh, Row, Tool } from './types.js' */

export const inject = ['tools', 'loader', 'profileContext']

const VERSION = 1
/** The `disabled` expression that keeps a row out of DSH's own process. Any other value is the user's choice. */
const MARK = "'isolated by Reins'"
const WATCH_MS = 1000

/** @param {Dsh} ctx @param {Config} config */
export async function apply(ctx, config) {
  if (config.version !== VERSION) throw new Error(`Run \`reins plugins isolate ${config.plugin}\` again.`)
  const { interpolate } = await ctx.loader.import('@deepseek-ai/cordis-plugin-loader')
  /** @returns {Dsh[]} */
  const entries = () =>
    [...ctx.loader.entries()].filter(({ options: { id, disabled } }) => {
      return disabled?.__jsExpr === MARK && Object.hasOwn(config.off, id) && !config.off[id]
    })
  const stamp = () => JSON.stringify(entries().map(({ options }) => options))
  const plugin = new Isolated(ctx, config, () =>
    entries().map(({ ctx, options }) => ({ ...options, config: interpolate(ctx, options.config) })),
  )
  let known = stamp()
  function load() {
    known = stamp()
    for (const row of ctx.loader.entries()) {
      if (!`${row.options.name}/`.startsWith(`${config.plugin}/`) || row.disabled) continue
      warn(`The row ${row.options.id} is not isolated. Run \`reins plugins isolate ${config.plugin}\` again.`)
    }
    return plugin.reload()
  }
  const follow = () => void (known === stamp() || load().catch((error) => warn(error.message)))
  // The loader announces no change to a disabled row, nor that its bundle was switched off.
  const watch = setInterval(follow, WATCH_MS).unref()
  // A row that is switched on in DSH itself must find its tools' names free.
  ctx.on('internal/plugin', (/** @type {Dsh} */ fiber) => {
    if (Object.hasOwn(config.off, fiber.entry?.options.id)) follow()
  })
  ctx.effect(() => () => {
    clearInterval(watch)
    return plugin.close()
  })
  await load()
}

/** The plugin's own words, in brackets, may hold a secret. Only the call's result has them. @param {string} text */
const warn = (text) => console.error(`reins: ${text.replace(/ \(.*/s, '.')}`)

class Isolated {
  /** @type {Child | undefined} */
  #child
  /** @type {Map<string, {tool: Tool, withdraw: () => void}>} */
  #offered = new Map()
  /** Each call's result, by its arguments, which are all that DSH hands to `render`. @type {WeakMap<object, Dsh>} */
  #results = new WeakMap()
  /** A fault between calls, which no call has reported. */
  #unreported = ''
  #closed = false

  /** @param {Dsh} ctx @param {Config} config @param {() => Row[]} rows */
  constructor(ctx, config, rows) {
    this.ctx = ctx
    this.config = config
    this.rows = rows
  }

  async reload() {
    await this.#stop()
    if (!this.#closed && this.rows().length) await this.#running().ready
  }

  close() {
    this.#closed = true
    return this.#stop()
  }

  async #stop() {
    this.#offer([])
    await this.#child?.stop()
  }

  /** A child that has ended is replaced only when it is needed, so one that cannot stay up costs nothing. */
  #running() {
    if (!this.#child || this.#child.ended) {
      const { plugin } = this.config
      this.#child = new Child(this.ctx.profileContext, this.config, this.rows(), {
        loaded: (loaded) => this.ctx.emit('reins/isolated', { plugin, ...loaded }),
        tools: (tools) => this.#offer(tools),
        idleFault: (why) => {
          this.#unreported = why
          warn(`The isolated plugin ${plugin} ${why}`)
        },
      })
    }
    return this.#child
  }

  /** @param {Tool[]} tools */
  #offer(tools) {
    for (const [name, { tool, withdraw }] of this.#offered) {
      if (tools.some((other) => isDeepStrictEqual(other, tool))) continue
      this.#offered.delete(name)
      withdraw()
    }
    for (const tool of tools.filter(({ name }) => !this.#offered.has(name))) {
      this.#offered.set(tool.name, { tool, withdraw: this.ctx.tools.register(this.#definition(tool)) })
    }
  }

  /** @param {Tool} tool */
  #definition({ schema, hasMeta, ...declared }) {
    /** Another plugin may have replaced the value, and the old one must not show through. @param {object} args @param {unknown} value */
    const shown = (args, value) => {
      const result = this.#results.get(args)
      if (result && isDeepStrictEqual(result.value, value)) return result
      return { content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }] }
    }
    /** @type {Record<string, (args: object, value: unknown) => unknown>} */
    const views = { render: (args, value) => shown(args, value).content }
    if (hasMeta) views.presentationMeta = (args, value) => shown(args, value).meta ?? null
    return { ...declared, output: { schema, ...views }, execute: this.#execute.bind(this, declared.timeoutMs) }
  }

  /** @param {number | undefined} timeoutMs @param {unknown} args @param {Dsh} exec */
  async #execute(timeoutMs, args, exec) {
    if (typeof args !== 'object' || !args) throw new Error('The arguments must be an object.')
    this.#mentionRestart(exec)
    const { name, callId, rootCallId, agent, signal } = exec
    const session = agent && { id: agent.session.id, header: agent.session.header }
    const { props } = this.ctx.reflect
    const services = Object.keys(props).filter((key) => props[key].type === 'service')
    const call = { name, callId, rootCallId, arguments: args, session, services }
    const result = await this.#running().call(call, signal, timeoutMs ?? this.config.timeout * 1000)
    for (const context of result.additionalContexts ?? []) exec.deferContext(context)
    if (result.isError) throw new Error(result.error.message)
    if (result.concludesTurn) exec.concludeTurn()
    this.#results.set(args, result)
    return result.value
  }

  /** @param {Dsh} exec */
  #mentionRestart(exec) {
    if (!this.#unreported) return
    const text = `Before this call, the isolated plugin ${this.config.plugin} ${this.#unreported}. It was started again, without what it held in memory.`
    this.#unreported = ''
    const content = [{ type: 'text', text }]
    exec.deferContext({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'plugin:reins' } })
  }
}
