/** The row inside the child. It loads the plugin from the real profile, and serves its tools to child.mjs. */
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Worker } from 'node:worker_threads'

/** @import { Dsh, Loaded, Row } from './types.js' */

export const inject = ['tools', 'loader', 'profileContext']

const [PENDING, FAILED] = [0, 3]
const ERROR_CHARS = 500
/** A thread of its own, because an endless loop would never hear that DSH is gone. */
const ORPHAN_WATCH = `setInterval(() => {
  try {
    if (process.ppid === ${process.ppid}) return process.kill(${process.ppid}, 0)
  } catch {}
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')
}, 1000)`

/** The channel is ours alone: some libraries report to any parent that they find. */
const channel = process.send?.bind(process)
/** @param {object} message */
const send = (message) => channel?.(message, () => {})

/** @param {string} what @param {unknown} error */
function fault(what, error) {
  const frame = error instanceof Error && error.stack?.match(/node_modules[\\/](?!@deepseek-ai)([^\s():]+:\d+)/)
  send({ kind: 'fault', why: `${what} (${String(error).slice(0, ERROR_CHARS)}${frame ? `, at ${frame[1]}` : ''})` })
}

/** @param {string} what @returns {never} */
function refuse(what) {
  throw new Error(`This plugin is isolated, so it cannot use ${what}. \`reins plugins isolate --undo\` lifts that.`)
}

/** Reading anything else fails, where `undefined` would lead to a wrong answer. @param {string} name @param {object} known */
const only = (name, known) =>
  new Proxy(known, {
    get: (target, key) =>
      key in target || typeof key === 'symbol' || ['then', 'toJSON'].includes(key)
        ? Reflect.get(target, key)
        : refuse(`${name}.${key}`),
  })

/** @param {Dsh} ctx */
export function apply(ctx) {
  /** @type {Map<number, AbortController>} */
  const open = new Map()
  /** @type {Set<string>} */
  const wants = new Set()
  /** DSH's own services, known from the first call on. @type {string[]} */
  let services = []
  let serving = false

  const tools = () =>
    ctx.tools.schemas().map((/** @type {Dsh} */ declared) => {
      const { output, timeoutMs } = ctx.tools.get(declared.name)
      return { ...declared, schema: output.schema, hasMeta: Boolean(output.presentationMeta), timeoutMs }
    })

  /** The plugin's `ctx.get`. @param {string} name @param {boolean} [strict] */
  function get(name, strict) {
    const service = ctx.get(name, strict)
    if (ctx.get(name, false) !== undefined) return service
    wants.add(name)
    return services.includes(name) ? refuse(`DSH's service "${name}"`) : undefined
  }

  /** @type {Record<string, (message: Dsh) => unknown>} */
  const handlers = {
    async load({ rows, profile }) {
      const scope = await moveInto(ctx, profile)
      const found = await mount(scope.extend({ get }), rows, profile.dir)
      send({ kind: 'loaded', loaded: { ...found, tools: tools(), wants: [...wants, ...found.wants] } })
      serving = true
    },
    async call({ id, call: { session, services: known, ...call } }) {
      services = known
      const control = new AbortController()
      open.set(id, control)
      const agent = session && only('exec.agent', { id: session.id, session: only('exec.agent.session', session) })
      const result = await ctx.tools.execute({ ...call, agent, signal: control.signal })
      open.delete(id)
      send({ kind: 'result', id, result })
    },
    cancel: ({ id }) => open.get(id)?.abort(),
    ping: () => send({ kind: 'pong' }),
    stop() {
      serving = false
      return ctx.root.fiber.dispose().finally(() => process.exit())
    },
  }

  // A tool that is replaced is gone for a moment, which DSH need not see.
  ctx.on('tools/change', () => serving && queueMicrotask(() => send({ kind: 'tools', tools: tools() })))
  ctx.get('appReady').onReady(() => {
    Reflect.deleteProperty(process, 'send')
    // DSH's own handlers would unload the tools first, and keep the cause to themselves.
    process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => fault('crashed', error))
    process.removeAllListeners('unhandledRejection').on('unhandledRejection', (error) => fault('crashed', error))
    process.on('message', (/** @type {Dsh} */ message) =>
      new Promise((resolve) => resolve(handlers[message.kind](message))).catch((error) =>
        fault(`failed to ${message.kind}`, error),
      ),
    )
    new Worker(ORPHAN_WATCH, { eval: true }).unref()
    send({ kind: 'booted' })
  })
}

/** From here on the home, the folder and the way that packages resolve are the real profile's. @param {Dsh} ctx @param {Dsh} real */
async function moveInto(ctx, real) {
  const boot = await ctx.loader.import('@deepseek-ai/dsh-app-boot')
  process.env.DSH_HOME = real.home
  process.chdir(real.cwd)
  Object.assign(ctx.profileContext, real)
  const profile = { dir: real.dir, layers: [], skippedBundles: [] }
  const resolution = await boot.createRuntimeResolution({ installAnchor: real.installAnchor, home: real.home, profile })
  const scope = ctx.isolate('pluginPackages')
  await scope.plugin(boot.PluginPackages, { resolution })
  return scope
}

/** @param {Dsh} scope @param {Row[]} rows @param {string} dir @returns {Promise<Omit<Loaded, 'tools'>>} */
async function mount(scope, rows, dir) {
  const { loader, registry } = scope
  const base = pathToFileURL(join(dir, '/')).href
  /** @returns {Dsh[]} */
  const all = () => [...registry.values()].flatMap((runtime) => [...runtime.fibers])
  const before = new Set(all().map((fiber) => fiber.uid))
  /** The fibers that DSH would have as rows. Any other may wait for ever. @type {Set<number>} */
  const tops = new Set()
  for (const { name, config, inject = [] } of rows) {
    const plugin = loader.unwrapExports(await loader.internal.import(name, base, {}))
    const row = scope.extend({ baseUrl: base }).inject(inject, (/** @type {Dsh} */ inner) => {
      tops.add(inner.plugin(plugin, config).uid)
    })
    tops.add(row.uid)
  }
  const fibers = () => all().filter((fiber) => !before.has(fiber.uid))
  while (fibers().some((fiber) => fiber.inertia)) await Promise.allSettled(fibers().map((fiber) => fiber.inertia))
  await fibers()
    .find((fiber) => fiber.state === FAILED)
    ?.await()
  return survey(fibers(), tops)
}

/** Every registration leaves a labelled effect on its fiber. @param {Dsh[]} fibers @param {Set<number>} tops */
function survey(fibers, tops) {
  /** @type {Omit<Loaded, 'tools'>} */
  const found = { needs: [], wants: [], provides: [] }
  /** @param {Dsh} effect @returns {string[]} */
  const labels = ({ label, children = [] }) => [label, ...children.flatMap(labels)]
  for (const fiber of fibers) {
    const missing = Object.keys(fiber.inject).filter((name) => fiber.ctx.root.get(name) === undefined)
    for (const name of fiber.state === PENDING ? missing : []) {
      if (tops.has(fiber.uid)) found.needs.push({ kind: 'service', name })
      else found.wants.push(name)
    }
    for (const label of fiber.getEffects().flatMap(labels)) {
      const [, verb, name] = /^ctx\.(on|provide)\("(.*)"\)$/.exec(label) ?? []
      if (verb === 'provide') found.provides.push(name)
      else if (verb && /^(?!internal\/|loader\/).+\//.test(name)) found.needs.push({ kind: 'event', name })
      else if (/^(systemPrompt\.|tools\.guard)/.test(label)) found.needs.push({ kind: 'feature', name: label })
    }
  }
  return found
}
