/**
 * Puts Python between DSH's plugin manager and the profile. The Plugins page, the market and the agent's
 * `plugin_manager` all call that one service. Python's job takes the place of pnpm, so DSH's own dialog, its cancel
 * button, its mirrors and its question about install scripts work as before.
 */
import { randomUUID } from 'node:crypto'
import { unwrap } from '../describe.js'
import { wrap } from '../reins.js'

/** @import { Dsh, Words } from '../types.js' */
/** @import { Reins } from '../reins.js' */
/** @typedef {{state: string, text: Words, snapshot: number | null, pnpm_output: string}} Result */
/** @typedef {{id?: string, registry?: string, dsh_version?: string}} More */

const OURS = /^dsh-reins(-webfix)?$/
/** A job has its own limits, and one that outlived its request could change the profile behind DSH's back. */
const NEVER_MS = 24 * 3600_000
const REGISTRY_FLAG = '--registry='

/** @param {Dsh} ctx @param {Reins} reins */
export function guardManager(ctx, reins) {
  const manager = unwrap(ctx.pluginManager)
  /** Where each install's steps are logged. @type {Map<string, (text: string) => void>} */
  const logs = new Map()
  reins.handle(ctx, 'plugins.step', ({ job, step }) => logs.get(job)?.(`${step[reins.language]}\n`))

  /** @param {string} action @param {string} target @param {More} [more] @returns {Promise<Result>} */
  const run = (action, target, { id = randomUUID(), ...more } = {}) =>
    reins
      .request('plugins.job', { id, request: { action, target, ...more } }, { timeoutMs: NEVER_MS })
      .catch((error) => ({ state: 'failed', text: reins.wordsOf(error), snapshot: null, pnpm_output: '' }))

  /** What `runPnpm` would give. A refusal is thrown, since DSH then shows its very words. @param {Result} result */
  async function asPnpm({ state, text, pnpm_output: output }) {
    if (state === 'done') return { exitCode: 0, output: text[reins.language], truncated: false, logPath: '' }
    const { classifyInstallFailure } = await import('@deepseek-ai/dsh-plugin-manager')
    const kind = classifyInstallFailure({ log: output })
    if (kind === 'unknown' && state !== 'cancelled') throw new Error(text[reins.language])
    return { exitCode: 1, output, truncated: false, logPath: '', kind }
  }

  /** @param {string[]} args @param {AbortSignal | undefined} signal @param {string | undefined} requestId */
  async function install([, spec, ...flags], signal, requestId) {
    const id = randomUUID()
    // DSH refuses an event with an undefined field, and the agent's installs have no request id.
    const identity = requestId === undefined ? {} : { requestId }
    const about = { ...identity, jobId: id, argv: ['reins', 'plugins', 'add', spec], cwd: manager.profile.dir }
    /** @param {string} text @param {{exitCode?: number}} [end] */
    const log = (text, end) => ctx.emit('plugin-manager/install-log', { ...about, stream: 'stdout', text, ...end })
    const registry = flags.find((flag) => flag.startsWith(REGISTRY_FLAG))?.slice(REGISTRY_FLAG.length) ?? ''
    const cancel = () => void reins.request('plugin_page.cancel', { id }).catch(() => {})
    logs.set(id, (text) => {
      log(text)
      if (signal?.aborted) cancel() // The first one may have come before the job.
    })
    signal?.addEventListener('abort', cancel)
    const result = await run('install', spec, { id, registry })
    signal?.removeEventListener('abort', cancel)
    logs.delete(id)
    // DSH is about to put back its manifest, and knows nothing of the files.
    if (signal?.aborted && result.state === 'done') await run('take_back', String(result.snapshot))
    log(`${result.text[reins.language]}\n`, { exitCode: result.state === 'done' ? 0 : 1 })
    return asPnpm(signal?.aborted ? { ...result, state: 'cancelled' } : result)
  }

  /** How to begin each refused switch-on again, should the user overrule. @type {Map<string, () => Promise<Dsh>>} */
  const refused = new Map()

  /**
   * @param {string} action @param {string} name @param {string} target @param {() => Dsh} switchOn @param {More} [more]
   * @returns {Promise<Dsh>}
   */
  async function enable(action, name, target, switchOn, more) {
    const { state, text } = await run(action, name, more)
    if (state === 'done') return switchOn()
    refused.set(`${action} ${name}`, () => enable(action, name, target, switchOn, more))
    const unchanged = { stage: 'enable', target, enabled: true, changed: false }
    if (state === 'cancelled') return { ...unchanged, application: 'cancelled' }
    return { ...unchanged, application: 'failed', error: { code: 'operation-error', diagnostic: text[reins.language] } }
  }

  wrap(ctx, manager, 'runPnpm', async (call, [args, signal, requestId]) => {
    if (args[0] === 'add') return install(args, signal, requestId)
    if (args[0] !== 'remove' || OURS.test(args[1]) || !reins.bridge.pid) return call(args, signal, requestId)
    return asPnpm(await run('uninstall', args[1]))
  })
  wrap(ctx, manager, 'removeBundle', async (call, [name]) => {
    const warn = (/** @type {unknown} */ error) => reins.tell(reins.wordsOf(error), 'warn')
    await reins.request('plugins.removing', { profile: reins.profile, name }).catch(warn) // Nothing may stop a removal.
    return call(name)
  })
  wrap(ctx, manager, 'setBundleEnabled', async (call, [name, enabled]) => {
    const bundle = enabled && (await manager.listBundles()).find((/** @type {Dsh} */ each) => each.name === name)
    const loadsCode =
      bundle && !bundle.enabled && !bundle.error && bundle.availability !== 'missing' && !OURS.test(name)
    return loadsCode ? enable('enable_bundle', name, name, () => call(name, true)) : call(name, enabled)
  })
  wrap(ctx, manager, 'setPluginEnabled', async (call, [id, enabled]) => {
    const row = enabled && (await manager.listPlugins()).find((/** @type {Dsh} */ each) => each.entryId === id)
    return row?.patchId && !row.enabled
      ? enable('enable_row', row.patchId, id, () => call(id, true))
      : call(id, enabled)
  })
  // An exemption loads, at once, a plugin that is on but was skipped as made for another DSH.
  wrap(ctx, manager, 'setVersionExemption', async (call, [exact, dshVersion, enabled, acceptRisk]) => {
    const grant = () => call(exact, dshVersion, enabled, acceptRisk)
    const isSkipped = (/** @type {Dsh} */ each) =>
      each.enabled && each.error && `${each.name}@${each.version}` === exact
    const loadsCode = enabled && acceptRisk === true && (await manager.listBundles()).some(isSkipped)
    return loadsCode ? enable('exempt', exact, exact, grant, { dsh_version: dshVersion }) : grant()
  })
  // DSH looks a name up with pnpm before it installs. Where it cannot, the install itself will tell.
  wrap(ctx, manager, 'inspect', async (call, [spec, options, signal]) => {
    const answer = await call(spec, options, signal)
    if (answer.problem !== 'unknown') return answer
    return { status: 'accepted', kind: 'registry', bundle: null, registry: answer.registries?.[0] ?? null }
  })

  /** @param {string} action @param {string} target @param {string} registry */
  async function repeat(action, target, registry) {
    if (action === 'install') return manager.installBundle(target, registry ? { registry } : {})
    return refused.get(`${action} ${target}`)?.()
  }
  reins.handle(ctx, 'plugins.repeat', ({ action, target, registry }) => {
    repeat(action, target, registry)
      .then((result) => {
        // Nobody waits for this answer, so DSH's own objection would go unseen.
        if (result?.error) throw new Error(`${target}: ${result.error.diagnostic ?? result.error.code}`)
      })
      .catch((error) => reins.tell(reins.wordsOf(error), 'warn'))
  })
}
