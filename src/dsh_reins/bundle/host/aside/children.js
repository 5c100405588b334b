/** The agents behind asides. DSH refuses to drive a hidden child, so we create, resume and unload them ourselves. */
import { ASIDE_PARENT } from '../describe.js'
import { appendAsideSetup, lastOf } from '../events.js'
import { lighten } from './inherited.js'
import { observe } from './log.js'

/** @import { Event } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/** Each loaded aside holds a copy of its parent's history. */
const IDLE_KEPT = 8

export class Children {
  /** Handles by session, the least recently used first. @type {Map<string, Promise<Dsh>>} */
  #handles = new Map()
  /** Unloads under way: a session cannot be resumed until its lock is free. @type {Map<string, Promise<unknown>>} */
  #leaving = new Map()

  /** @param {Dsh} ctx */
  constructor(ctx) {
    this.ctx = ctx
  }

  /**
   * @param {string} id @param {Dsh} header the parent's @param {Event[]} events all that the child inherits
   * @returns {Promise<Dsh>} its agent
   */
  async create(id, header, events) {
    const { buildForkSeed } = await import('@deepseek-ai/dsh-session')
    const agentPreset = lastOf('preset', events)?.preset ?? header.agentPreset
    const meta = {
      cwd: header.cwd,
      parentSession: ASIDE_PARENT,
      isSeeded: true,
      origin: 'subagent',
      delegationDepth: 1,
    }
    const created = this.ctx.agents.create({
      sessionId: id,
      seed: events.length ? buildForkSeed(lighten(events), events.length - 1) : [],
      inheritedEventCount: events.length,
      meta: agentPreset ? { ...meta, agentPreset } : meta,
      agentOptions: this.#route(events),
      setup: (/** @type {Dsh} */ scope, /** @type {Dsh} */ agent) => {
        appendAsideSetup(agent.session)
        agent.inbox.clear() // The parent's queued prompts came with its log.
        return this.#mount(scope, agentPreset)
      },
    })
    return this.#keep(id, created)
  }

  /** The aside's agent, resumed if need be. @param {string} id @returns {Promise<Dsh>} */
  load(id) {
    return this.#keep(id, this.#handles.get(id) ?? this.#resume(id))
  }

  /** @param {string} id */
  async unload(id) {
    const handle = this.#handles.get(id)
    if (!handle) return
    this.#handles.delete(id)
    const left = handle.then((loaded) => loaded.dispose()).finally(() => this.#leaving.delete(id))
    this.#leaving.set(id, left)
    await left
  }

  /** @param {string} id */
  async #resume(id) {
    await this.#leaving.get(id)
    const [preset, agentOptions] = await observe(this.ctx, id, ({ header, events }) => [
      header.agentPreset,
      this.#route(events),
    ])
    const setup = (/** @type {Dsh} */ scope) => this.#mount(scope, preset)
    return this.ctx.agents.resume({ resumeSessionId: id, agentOptions, setup })
  }

  /** @param {string} id @param {Promise<Dsh>} handle */
  async #keep(id, handle) {
    this.#handles.delete(id)
    const idle = [...this.#handles.keys()].filter((other) => this.ctx.agents.get(other)?.status === 'idle')
    for (const other of idle.slice(0, -IDLE_KEPT)) this.unload(other).catch(console.error)
    this.#handles.set(id, handle)
    try {
      return (await handle).agent
    } catch (error) {
      this.#handles.delete(id)
      throw error
    }
  }

  /** @param {Dsh} scope @param {string} [preset] */
  async #mount(scope, preset) {
    const presets = this.ctx.get('agentPresets')
    await presets?.mount(scope, (await presets.resolve(preset)).id)
  }

  /** The model that last saw these events has them in its cache. @param {Event[]} events */
  #route(events) {
    const used = lastOf('request', events)?.route
    const { provider, model, reasoningEffort } =
      used ?? lastOf('model', events)?.route ?? this.ctx.get('agentDefaultModel').currentSelection()
    // DSH itself carries over the effort of a logged request.
    return used || !reasoningEffort ? { provider, model } : { provider, model, reasoningEffort }
  }
}
