/** A row in a trial's DSH that writes down every row that is not running. It has no `inject`, so it loads early. */
import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspect } from 'node:util'

/** @import { Dsh } from '../../bundle/host/types.js' */

const FILE = join(process.env.REINS_TRIAL ?? '', 'notes', 'probe')
const [PENDING, LOADING, ACTIVE, FAILED] = [0, 1, 2, 3]
const NOT_A_PLUGIN = /^(@deepseek-ai\/|cordis:|dsh-reins$)|probe\.mjs$/
const ASKED = join(process.env.REINS_TRIAL ?? '', 'notes', 'asked')
/** It reports at each tick while it is asked, and otherwise at every tenth. */
const [TICK_MS, TICKS] = [10, 10]

/** @param {unknown} error */
const describe = (error) => (error instanceof Error ? inspect(error, { depth: 1 }) : String(error))

/** @param {Dsh} fiber */
const errorOf = (fiber) => fiber.await().then(() => '', describe)

/** @param {Dsh} entry @param {boolean} ready @returns {Promise<{state: string, error?: string} | undefined>} */
async function troubleOf(entry, ready) {
  try {
    if (entry.disabled) return
  } catch (error) {
    return { state: 'failed', error: describe(error) }
  }
  const { fiber } = entry
  if (!fiber && (!ready || entry._initTask)) return entry._initTask ? { state: 'loading' } : undefined
  // The loader keeps no import error, so the import is repeated.
  const load = async () => entry.parent.tree.import(entry.options.name)
  if (!fiber) return load().then(notAPlugin, (error) => failedImport(error, load))
  if (fiber.state === FAILED) return { state: 'failed', error: await errorOf(fiber) }
  if (fiber.state === LOADING && !entry.subtree && !entry.subgroup) return { state: 'loading' }
  if (fiber.state !== PENDING) return
  const missing = Object.keys(fiber.inject).filter((service) => fiber.ctx.get(service) === undefined)
  return { state: 'pending', error: missing.join(', ') }
}

/** @param {unknown} error @param {() => Promise<unknown>} load */
async function failedImport(error, load) {
  const place = error instanceof SyntaxError ? await unparsed(load).catch(() => '') : ''
  return { state: 'import', error: describe(error).replace(/(?=\n {4}at )|$/, () => place) }
}

/**
 * The stack of a module that does not parse names no file. A debugger that watches it fail again is told the place.
 * @param {() => Promise<unknown>} load
 */
async function unparsed(load) {
  const session = new (await import('node:inspector/promises')).Session()
  const urls = new Map()
  session.connect()
  try {
    session.on('Debugger.scriptFailedToParse', ({ params }) => urls.set(params.scriptId, params.url))
    await Promise.all([session.post('Runtime.enable'), session.post('Debugger.enable')])
    const name = `reins.${crypto.randomUUID()}`
    Reflect.set(globalThis, name, await load().catch((error) => error))
    const { result } = await session.post('Runtime.evaluate', { expression: `globalThis['${name}']` })
    /** @type {Dsh} */
    const { exceptionDetails } = await session.post('Runtime.getExceptionDetails', { errorObjectId: result.objectId })
    const url = urls.get(exceptionDetails.scriptId)
    return url ? `\n    at ${url}:${exceptionDetails.lineNumber + 1}` : ''
  } finally {
    session.disconnect()
  }
}

/** @param {object} module */
const notAPlugin = (module) => ({
  state: 'import',
  error: `not a plugin: expected a function or an apply() method; it exports [${Object.keys(module ?? {}).join(', ')}]`,
})

/** A row with no id of its own gets a new random one at each start. @param {Dsh} entry */
const label = ({ options }) => ({ id: String(options.id).replace(/^[0-9a-f]{8}$/, ''), name: String(options.name) })

/** @param {Dsh} ctx @param {boolean} ready @param {WeakMap<object, object>} imports */
async function troubles(ctx, ready, imports) {
  const rows = []
  for (const entry of [...ctx.get('loader').entries()]) {
    const trouble = (!entry.fiber && imports.get(entry)) || (await troubleOf(entry, ready))
    if (!trouble) continue
    if ('state' in trouble && trouble.state === 'import') imports.set(entry, trouble)
    rows.push({ ...label(entry), ...trouble })
  }
  // A failure inside `ctx.inject` or `ctx.plugin` leaves its row active and prints nothing.
  for (const fiber of [...ctx.registry.values()].flatMap((runtime) => [...runtime.fibers])) {
    if (fiber.state !== FAILED || !fiber.entry || fiber.entry.fiber?.uid === fiber.uid) continue
    rows.push({ ...label(fiber.entry), state: 'nested', error: await errorOf(fiber) })
  }
  return rows
}

/**
 * Keeps the calls of plugins' hooks that have not come back, threw, or neither answered nor called `next`. DSH itself
 * reports only what it tripped over afterwards.
 * @param {Dsh} ctx @param {Set<object>} suspects
 */
function watchHooks(ctx, suspects) {
  const watched = new WeakSet()
  /** @param {string} type @param {string} event */
  function beforeDispatch(type, event) {
    for (const hook of (type === 'waterfall' && ctx.events._hooks[event]) || []) {
      const { callback } = hook
      const owner = hook.ctx.fiber.entry?.options.name
      if (!owner || NOT_A_PLUGIN.test(owner) || watched.has(hook)) continue
      watched.add(hook)
      hook.callback = watching(callback, { event, owner: String(owner) }, suspects)
      // The dispatch has taken its listeners by then, and cordis removes a listener by its identity.
      queueMicrotask(() => {
        hook.callback = callback
        watched.delete(hook)
      })
    }
  }
  ctx.on('internal/dispatch', beforeDispatch, { global: true })
}

/** @param {Function} callback @param {object} about @param {Set<object>} suspects */
const watching = (callback, about, suspects) =>
  /** @this {unknown} @param {Dsh[]} args */
  function (...args) {
    const call = { ...about, state: 'stuck', error: '' }
    const next = args.pop()
    /** @param {unknown} value */
    const returned = (value) => {
      if (value === undefined) call.state = 'silent'
      else suspects.delete(call)
    }
    /** @param {unknown} error */
    const threw = (error) => Object.assign(call, { state: 'threw', error: describe(error) })
    suspects.add(call)
    try {
      const result = callback.call(this, ...args, (/** @type {unknown[]} */ ...passed) => {
        suspects.delete(call)
        return next(...passed)
      })
      if (result instanceof Promise) result.then(returned, threw)
      else returned(result)
      return result
    } catch (error) {
      threw(error)
      throw error
    }
  }

/** @param {Dsh} ctx */
export function apply(ctx) {
  /** @type {Set<object>} */
  const hooks = new Set()
  watchHooks(ctx, hooks)
  const imports = new WeakMap()
  /** @type {{any: boolean, timers: Map<object, number>}} */
  const work = Reflect.get(globalThis, Symbol.for('reins.work')) ?? { any: true, timers: new Map() }
  let ready = false
  async function write() {
    const [began, wasReady] = [Date.now(), ready]
    const rows = await troubles(ctx, wasReady, imports)
    if (ctx.fiber.state !== ACTIVE) return // DSH is going down, and its rows with it.
    const times = [...work.timers].filter(([timer]) => !Reflect.get(timer, '_destroyed')).map(([, time]) => time)
    const later = { due: Math.max(0, ...times) / 1000, restless: work.any }
    writeFileSync(
      `${FILE}.new`,
      JSON.stringify({ ready: wasReady, time: began / 1000, ...later, rows, hooks: [...hooks].slice(-5) }),
    )
    renameSync(`${FILE}.new`, FILE)
  }
  let writing = false
  // Whatever goes wrong here is no fault of the plugin on trial, and must not end DSH.
  async function report() {
    if (writing) return
    writing = true
    await write().catch(() => {})
    writing = false
  }
  // A plugin may have every call approved, and a trial has no user to ask about its one harmless call.
  ctx.on('approval/request', () => 'allowed-once', { global: true, prepend: true })
  let ticks = 0
  const timer = setInterval(() => (++ticks % TICKS === 0 || existsSync(ASKED)) && report(), TICK_MS)
  ctx.effect(() => () => clearInterval(timer))
  ctx.get('appReady').onReady(() => {
    ready = true
    setImmediate(report)
  })
}
