/** What every seam is given: the way to Python, and the way to the user. */
import { EventEmitter } from 'node:events'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Bridge } from './bridge.js'
import { withHome } from './commands.js'
import { ancestry, unwrap } from './describe.js'
import { messageOf, ReinsError } from './peer.js'
import { missingMethods } from './support.js'

/** @import { Allowed } from './gate.js' */
/** @import { Dsh, Handler, RequestOptions, Words } from './types.js' */
/** @typedef {{name: string, route: string, description: Words, hint: string, timeoutMs?: number, recordInput?: boolean}} Command */
/** @typedef {{text: Words, level: string, time: number, aboutWorker: boolean}} Notice */

const NOTICES_KEPT = 50
const BACK = { en: 'The Reins worker is running again.', zh: 'Reins 工作进程已恢复运行。' }
const REPEAT_AFTER_MS = 60_000
/** We are installed as `<profile>/node_modules/dsh-reins`. */
const PROFILE = fileURLToPath(new URL('../../..', import.meta.url))
export const HOME = join(PROFILE, '..', '..')

/** Turns a throw into a rejection. DSH also runs on Node 22, which has no `Promise.try`. @template T @param {() => T} job */
export const attempt = async (job) => job()

/** Loads a session as DSH's own, checking its log. Fails if another DSH has it. @param {Dsh} ctx @param {string} session */
export async function open(ctx, session) {
  const { agent, error } = await ctx.get('sessionController').resolveAgent(session)
  if (error) throw error
  return agent
}

/**
 * Put `around` in the way of a service's method, for as long as `ctx` lives. A method that DSH lacks is reported.
 * @param {Dsh} ctx @param {Dsh} handle @param {string} name
 * @param {(call: (...args: unknown[]) => Dsh, args: Dsh[]) => unknown} around
 */
export function wrap(ctx, handle, name, around) {
  const service = unwrap(handle)
  if (typeof service[name] !== 'function') return void missingMethods.add(`${service.name}.${name}`)
  ctx.effect(() => {
    const method = service[name]
    let live = true
    /** @this {unknown} @param {unknown[]} args */
    function wrapped(...args) {
      return live ? around(method.bind(this), args) : method.apply(this, args)
    }
    service[name] = wrapped
    return () => {
      live = false // Another plugin may have wrapped ours since, and its wrapper stays.
      if (service[name] === wrapped) service[name] = method
    }
  })
}

/** @returns {'en' | 'zh'} */
export function localeLanguage() {
  const locale = process.env.LC_ALL || process.env.LANG || Intl.DateTimeFormat().resolvedOptions().locale
  return /^zh/i.test(locale) ? 'zh' : 'en'
}

export class Reins {
  /** Emits `event` with `{topic, data}`, for open pages. */
  pages = new EventEmitter().setMaxListeners(0)
  /** @type {Notice[]} */
  notices = []
  /** The calls that the gate has let through. @type {WeakMap<object, Allowed>} */
  allowed = new WeakMap()
  profile = basename(PROFILE)
  /** That of the browser in which the user last acted; at first the locale's. @type {'en' | 'zh'} */
  language = localeLanguage()
  /** That of the browser from which each session was last spoken to. @type {Map<string | undefined, 'en' | 'zh'>} */
  sessionLanguages = new Map()
  /** What `wordsOf` has made of the worker's faults. A notice of one goes when the worker is back. */
  #workerFaults = new WeakSet()

  /** @param {Dsh} ctx */
  constructor(ctx) {
    this.bridge = new Bridge(ctx)
    this.bridge.on('down', (fault) => this.tell(this.wordsOf(fault), 'fail'))
    this.bridge.on('up', () => this.#withdrawWorkerNotices())
  }

  #withdrawWorkerNotices() {
    if (!this.notices.some((notice) => notice.aboutWorker)) return
    this.notices = this.notices.filter((notice) => !notice.aboutWorker)
    this.publish('notice', { text: BACK, level: 'info', time: Date.now() })
  }

  /** @param {string | undefined} session */
  languageOf(session) {
    return this.sessionLanguages.get(session) ?? this.language
  }

  /** What one of Python's steps prepared for a call that is running. @param {Dsh} exec @param {string} step */
  prepared(exec, step) {
    return this.allowed.get(exec)?.prepared[step]
  }

  /** Call a Python route. Rejects with a ReinsError. @param {string} method @param {unknown} [params] @param {RequestOptions} [options] */
  request(method, params, options) {
    return this.bridge.request(method, params, options)
  }

  /** Send Python an event. @param {string} method @param {unknown} [params] */
  notify(method, params) {
    this.bridge.notify(method, params)
  }

  /** Answer Python's `link.call(method)` for as long as `ctx` lives. @param {Dsh} ctx @param {string} method @param {Handler} handler */
  handle(ctx, method, handler) {
    ctx.effect(() => {
      this.bridge.handlers.set(method, handler)
      return () => this.bridge.handlers.delete(method)
    })
  }

  /**
   * Have each worker load ahead what the first call will need, but not while DSH is starting and needs the CPU.
   * @param {Dsh} ctx @param {string} route
   */
  warm(ctx, route) {
    ctx.effect(() => ctx.get('appReady').onReady(() => this.onWorker(ctx, () => this.notify(route))))
  }

  /** Run `action` for the present worker, if there is one, and for each later one. @param {Dsh} ctx @param {() => unknown} action */
  onWorker(ctx, action) {
    const run = () => attempt(action).catch((error) => this.tell(this.wordsOf(error), 'fail'))
    if (this.bridge.pid) void run()
    ctx.effect(() => {
      this.bridge.on('up', run)
      return () => this.bridge.off('up', run)
    })
  }

  /** A slash command, answered by a Python route that takes a `Command` and returns text. @param {Dsh} ctx @param {Command} command */
  command(ctx, command) {
    ctx.inject(['commands'], (/** @type {Dsh} */ scope) => void scope.commands.register(this.definitionOf(command)))
  }

  /** What DSH's `commands.register` takes. @param {Command} command */
  definitionOf({ name, route, description, hint, timeoutMs, ...rest }) {
    /** @param {Dsh} invocation */
    const handler = ({ agent, rawInput, signal }) =>
      this.request(route, { session: agent.session.id, text: rawInput.trim() }, { signal, timeoutMs }).then(
        (text) => ({ kind: 'success', text }),
        (error) => ({ kind: 'error', text: this.wordsOf(error)[this.language] }),
      )
    const input = { hint }
    return { ...rest, name, definitionId: `reins/${name}`, description: description[this.language], input, handler }
  }

  /**
   * A tool for the model, answered by a Python route that takes a `ToolUse` and returns text.
   * @param {Dsh} ctx
   * @param {{name: string, route: string, description: string, parameters: object, timeoutMs?: number}} tool
   */
  tool(ctx, { route, timeoutMs, ...declared }) {
    /** @param {unknown} args @param {Dsh} exec */
    const execute = (args, { agent: { session }, callId, signal }) => {
      const use = { session: session.id, ancestors: ancestry(ctx, session).ancestors, callId, arguments: args ?? {} }
      return this.request(route, use, { signal, timeoutMs })
    }
    /** @param {unknown} _args @param {string} text */
    const render = (_args, text) => [{ type: 'text', text }]
    ctx.inject(['tools'], (/** @type {Dsh} */ scope) => {
      scope.tools.register({ ...declared, output: { schema: { type: 'string' }, render }, execute })
    })
  }

  /** @param {string} topic @param {unknown} [data] */
  publish(topic, data = null) {
    this.pages.emit('event', { topic, data })
  }

  /** Show the user a notice; the same one at most once a minute. @param {Words} text @param {string} level */
  tell(text, level, { aboutWorker = this.#workerFaults.has(text) } = {}) {
    const notice = { text, level, time: Date.now(), aboutWorker }
    if (this.notices.some((old) => old.text.en === text.en && notice.time - old.time < REPEAT_AFTER_MS)) return
    this.notices = [notice, ...this.notices].slice(0, NOTICES_KEPT)
    console.error(`reins: ${text[this.language].replace(/\p{Cc}/gu, ' ')}`)
    this.publish('notice', notice)
  }

  /** @param {unknown} error @returns {Words} */
  wordsOf(error) {
    if (!(error instanceof ReinsError)) return { en: messageOf(error), zh: messageOf(error) }
    if (error.kind !== 'worker') return error.text
    const words = this.withOffSwitch(error.text)
    this.#workerFaults.add(words)
    return words
  }

  /** @param {Words} why @returns {Words} */
  withOffSwitch({ en, zh }) {
    const file = join(PROFILE, 'package.json')
    const words = {
      en: `${en} No tool call runs unchecked. If this lasts, run \`reins doctor\`, or switch Reins off: on DSH's Plugins page, or by deleting "dsh-reins" from dsh.profile.bundles in ${file}.`,
      zh: `${zh}未经检查的工具调用不会执行。若问题持续，请运行 \`reins doctor\`，或关闭 Reins：在 DSH 的插件页面关闭，或从 ${file} 的 dsh.profile.bundles 中删除 "dsh-reins"。`,
    }
    return withHome(words, HOME)
  }
}
