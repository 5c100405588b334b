/** Carries out Python's orders for each call (sandbox/service.py): its plan, its paths in /tmp, and its masks. */
import { AsyncLocalStorage } from 'node:async_hooks'
import { basename, sep } from 'node:path'
import { note } from '../events.js'
import { wrap } from '../reins.js'
import { Door } from '../sandbox/door.js'
import { replaced } from '../sandbox/replace.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */
/** @typedef {{runner: string, before: string[], arguments: string[], profile: string, inner: string[], key: string}} Wrapping */
/** @typedef {{exec: Dsh, call: object, orders: Dsh, used?: Wrapping}} Running */

/** Variables that say where something is. */
const PLACES =
  /PROXY$|REGISTR(Y|IES_\w+_INDEX)$|INDEX(_URL)?$|MIRROR|FIND_LINKS$|_(HOME|HOST|DIR|FILE|SOCK|CERTS?|BUNDLE|SERVER)$|CONFIG$|^(SHELL|GO(PATH|MODCACHE|SUMDB)|GNUPGHOME|HF_ENDPOINT|MAVEN_OPTS|NPM_CONFIG_CACHE|DBUS_SESSION_BUS_ADDRESS|GOOGLE_APPLICATION_CREDENTIALS)$/i
const ERRORS_READ = 4000
const SUPERVISOR_FAILED = { allowedExitCodes: [125], fatalSignatures: ['reins-sandbox: '] }

/** A workspace's `.env` is left out: with it, the agent could name its own mirror. @param {Dsh} ctx */
function usersPlaces(ctx) {
  const launch = ctx.get('launchEnvironment')
  const places = Object.entries(process.env).filter(
    ([name]) =>
      PLACES.test(name) && !/KEY|PASSWORD|SECRET|TOKEN/i.test(name) && launch?.get(name)?.source !== 'project-env',
  )
  return Object.fromEntries(places.map(([name, value = '']) => [name, value.replace(/(?<=:\/\/)[^/\s]*@/g, '@')]))
}

/** @param {Dsh} confined DSH's own. @param {string[]} command @param {Wrapping} wrapping */
function tightened(confined, command, wrapping) {
  const stock = confined.argv.slice(0, -command.length - 1)
  if (basename(stock[0]) !== wrapping.runner) throw new Error(`Reins cannot tighten a sandbox run by ${stock[0]}.`)
  stock.push(stock.pop() + wrapping.profile)
  return {
    ...confined,
    argv: [...wrapping.before, ...stock, ...wrapping.arguments, '--', ...wrapping.inner, ...command],
    runnerFailureRules: [...confined.runnerFailureRules, SUPERVISOR_FAILED],
  }
}

/** The end of what a shell command printed about its faults. @param {Dsh} result */
function errorsOf({ value }) {
  if (value?.kind !== 'foreground') return ''
  const streams = value.exitCode ? [value.stderr, value.stdout] : [value.stderr]
  return streams.map((stream) => (stream?.text ?? '').slice(-ERRORS_READ).toWellFormed()).join('\n')
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  /** @type {AsyncLocalStorage<Running | undefined>} */
  const calls = new AsyncLocalStorage()
  /** The masks of each call made inside `run_code`. @type {WeakMap<object, Record<string, string>>} */
  const innerMasks = new WeakMap()
  /** The call with which each agent last typed into a shell that lasts. @type {WeakMap<object, object>} */
  const typing = new WeakMap()
  const door = new Door(reins)
  ctx.effect(() => () => door.close())

  /** @param {(...args: unknown[]) => Dsh} confine @param {Dsh[]} args */
  async function confineTightly(confine, [command, policy, signal]) {
    const running = calls.getStore()
    const confined = await confine(command, policy, signal)
    if (!running?.orders.tight || policy.mode !== 'workspace-write') return confined
    // A shell that outlives the call must not keep what this one command was granted.
    const { exec, call, orders } = running
    const isNamed = orders.wrapping && command.at(-1) === exec.arguments.command
    const wrapping = isNamed ? orders.wrapping : await reins.request('sandbox.wrapping', call, { signal })
    if (wrapping.key) {
      await door.open()
      const { agent } = exec
      door.calls.set(wrapping.key, isNamed || exec.name === 'run_code' ? () => call : () => typing.get(agent) ?? call)
    }
    running.used = wrapping
    return tightened(confined, command, wrapping)
  }

  /** DSH's fence lets a file tool write only in the one folder that it is given. @param {(...args: unknown[]) => Dsh} check @param {Dsh[]} args */
  async function fenceWithFolders(check, [target, policy]) {
    /** @type {string[]} */
    const folders = calls.getStore()?.orders.folders ?? []
    const folder = folders.find((each) => String(target.targetKey).startsWith(each + sep))
    return check(target, folder && policy ? { ...policy, workspaceRoot: folder } : policy)
  }

  /** @param {Running} running @param {Dsh} result @returns {Promise<{masks: Record<string, string>, notes: string[]}>} */
  async function afterwards({ exec, call, orders, used }, result) {
    const known = { masks: orders.masks ?? {}, notes: [] }
    const isOver = exec.name === 'run_code' || (used === orders.wrapping && result.value?.kind === 'foreground')
    if (used && isOver) door.calls.delete(used.key)
    try {
      if (
        used &&
        (result.error?.info?.code === 'SANDBOX_UNAVAILABLE' || /Runner failure/.test(result.error?.message))
      ) {
        const said = await reins.request('sandbox.failed', { call, wrapping: used })
        if (said) return { ...known, notes: [said] }
      }
      return orders.ending
        ? await reins.request('sandbox.ended', { call, ending: orders.ending, errors: errorsOf(result) })
        : known
    } catch {
      return known // The bridge tells the user that the worker is down.
    }
  }

  /** DSH renders a changed value afresh, so its text, its card and its log all get the masks. @param {Running} running @param {Dsh} result */
  async function shown(running, result) {
    const { exec, orders } = running
    const { masks, notes } = await afterwards(running, result)
    const { additionalContexts = [], ...given } = result
    const respelled = replaced(given, orders.spellings ?? {})
    // A program gets the real value, since it might write it back. What it prints is masked in its turn.
    if (exec.parent) innerMasks.set(exec, masks)
    const masked = exec.parent ? respelled : replaced(respelled, masks)
    if (masked !== respelled) notes.push(orders.maskedNote)
    if (masked === given && !notes.length) return result
    return { ...masked, additionalContexts: [...additionalContexts, ...notes.map((text) => note(text))] }
  }

  ctx.on('tools/execute', async (/** @type {Dsh} */ exec, /** @type {() => Promise<Dsh>} */ next) => {
    const allowed = reins.allowed.get(exec)
    const orders = allowed?.prepared.sandbox
    if (!allowed || !orders) return calls.run(undefined, next)
    const running = { exec, call: allowed.call, orders }
    const given = exec.arguments
    if (exec.agent && /^(bash|terminal_send)$/.test(exec.name)) typing.set(exec.agent, allowed.call)
    if (orders.arguments) exec.arguments = orders.arguments
    try {
      return await shown(running, await calls.run(running, next))
    } finally {
      if (orders.arguments) exec.arguments = given
    }
  })

  ctx.on('tools/post-execute', async (/** @type {Dsh} */ exec, /** @type {Dsh} */ result, /** @type {Dsh} */ next) => {
    const decision = await next()
    const masks = innerMasks.get(exec)
    if (!masks || decision.kind !== 'accept' || 'value' in decision) return decision
    const content = replaced(decision.content ?? result.content, masks)
    return content === result.content ? decision : { ...decision, content }
  })

  ctx.inject(['sandbox'], (/** @type {Dsh} */ scope) => {
    wrap(scope, scope.sandbox, 'confine', confineTightly)
    reins.handle(scope, 'sandbox.confinement', async () => {
      const policy = { mode: 'read-only', workspaceRoot: sep }
      const confined = sep === '/' && (await scope.sandbox.confine(['true'], policy).catch(() => undefined))
      const runner = confined ? basename(confined.argv[0]) : ''
      return { runner, door: door.path, program: process.execPath, environment: usersPlaces(ctx) }
    })
    reins.warm(scope, 'sandbox.warm')
  })
  ctx.inject(['fs'], (/** @type {Dsh} */ scope) => wrap(scope, scope.fs, 'checkedTarget', fenceWithFolders))
}
