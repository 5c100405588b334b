/** One child process: this same DSH, with only a tool registry and inside.mjs. Any fault ends it. */
import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { aborted } from 'node:util'

/** @import { Config, Dsh, Loaded, Row, Tool } from './types.js' */
/** @typedef {{loaded: (loaded: Loaded) => void, tools: (tools: Tool[]) => void, idleFault: (why: string) => void}} Listener */

/** Waits are counted in beats of a second rather than by the clock, so that a sleeping laptop is not a hang. */
const BEAT_MS = 1000
const BOOT_BEATS = 120
const LOAD_BEATS = 30
const GRACE_MS = 3000
const PROFILE = 'isolated'
const ROWS = [
  '@deepseek-ai/cordis-plugin-timer',
  '@deepseek-ai/dsh-system-prompt',
  '@deepseek-ai/dsh-tools',
  fileURLToPath(new URL('inside.mjs', import.meta.url)),
]

/**
 * A home to boot from, since the real one's patch file would bring its rows along.
 * It is not among the temporary files, which an agent may write.
 * @param {string} realHome
 */
function bootHome(realHome) {
  const parent = join(realHome, 'reins', 'isolation')
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  const home = mkdtempSync(join(parent, 'boot-'))
  const profile = join(home, 'profiles', PROFILE)
  mkdirSync(profile, { recursive: true })
  writeFileSync(join(profile, 'package.json'), JSON.stringify({ dsh: { profile: { bundles: [] } } }))
  writeFileSync(join(profile, 'cordis.patch.yml'), JSON.stringify([{ insert: ROWS.map((name) => ({ name })) }]))
  return home
}

/** The single-file build is its own entry. @param {string} manifest DSH's own package.json */
const entryOf = (manifest) =>
  'pkg' in process ? [] : [join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin.dsh)]

export class Child {
  ended = false
  /** @type {'boot' | 'load' | 'serve'} */
  #phase = 'boot'
  /** @type {PromiseWithResolvers<void>} */
  #ready = Promise.withResolvers()
  /** @type {PromiseWithResolvers<void>} */
  #exited = Promise.withResolvers()
  /** @type {Map<number, PromiseWithResolvers<Dsh>>} */
  #calls = new Map()
  #count = 0
  #beats = 0
  #silence = 0
  #pulse = setInterval(() => this.#beat(), BEAT_MS).unref()
  #process
  #home

  /** @param {Dsh} profile @param {Config} config @param {Row[]} rows @param {Listener} listener */
  constructor(profile, config, rows, listener) {
    const { name, dir, home, patchPath, installAnchor } = profile
    this.config = config
    this.listener = listener
    this.job = { rows, profile: { name, dir, home, patchPath, installAnchor, cwd: process.cwd() } }
    this.#home = bootHome(home)
    this.#process = spawn(process.execPath, [...entryOf(installAnchor), '--profile', PROFILE], {
      cwd: dirname(this.#home),
      env: { ...process.env, DSH_HOME: this.#home, ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }) },
      stdio: ['ignore', 2, 2, 'ipc'], // DSH's stdout may carry a protocol.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    this.#process.on('message', (message) => this.#receive(message))
    this.#process.on('error', (error) => this.#gone(`could not start (${error.message})`))
    this.#process.on('close', (code, signal) => this.#gone(`exited (${signal ?? `status ${code}`})`))
  }

  get ready() {
    return this.#ready.promise
  }

  /** Gives the tool's result as DSH words it. @param {object} call @param {AbortSignal} signal @param {number} timeoutMs */
  async call(call, signal, timeoutMs) {
    if (this.#phase !== 'serve') await Promise.race([this.ready, aborted(signal, call)])
    signal.throwIfAborted()
    if (this.ended) throw this.#error('ended as soon as it had loaded')
    const id = ++this.#count
    const open = Promise.withResolvers()
    /** @type {NodeJS.Timeout | undefined} */
    let grace
    /** @param {string} why */
    const cancel = (why) => {
      this.#send({ kind: 'cancel', id })
      grace ??= setTimeout(() => this.#fail(why), GRACE_MS)
    }
    const slow = `gave no answer in ${timeoutMs / 1000} s`
    let late = false
    const deadline = setTimeout(() => {
      late = true
      cancel(slow)
    }, timeoutMs)
    const abort = () => cancel('did not stop when a call was cancelled')
    signal.addEventListener('abort', abort)
    this.#calls.set(id, open)
    this.#send({ kind: 'call', id, call })
    try {
      const result = await open.promise
      if (late) throw new Error(`The isolated plugin ${this.config.plugin} ${slow}, so the call was cancelled.`)
      return result
    } finally {
      this.#calls.delete(id)
      clearTimeout(deadline)
      clearTimeout(grace)
      signal.removeEventListener('abort', abort)
    }
  }

  /** Lets the plugin clean up first. */
  async stop() {
    if (this.ended) return
    this.#send({ kind: 'stop' })
    this.#end('was unloaded')
    const grace = setTimeout(() => this.#kill(), GRACE_MS)
    await this.#exited.promise
    clearTimeout(grace)
  }

  /** A failed send is followed by `close`, which names the cause. @param {object} message */
  #send(message) {
    if (this.#process.connected) this.#process.send(message, () => {})
  }

  /** @param {Dsh} message */
  #receive(message) {
    if (this.ended) return
    this.#silence = 0
    try {
      if (message?.kind === 'booted') this.#load()
      else if (message?.kind === 'loaded') this.#serve(message.loaded)
      else if (message?.kind === 'tools') this.listener.tools(message.tools)
      else if (message?.kind === 'result') this.#calls.get(message.id)?.resolve(message.result)
      else if (message?.kind === 'fault') this.#fail(String(message.why))
    } catch (error) {
      this.#fail(`could not be loaded (${error})`)
    }
  }

  #load() {
    this.#phase = 'load'
    this.#beats = 0
    this.#send({ kind: 'load', ...this.job })
  }

  /** @param {Loaded} loaded */
  #serve(loaded) {
    this.#dropHome()
    this.listener.loaded(loaded)
    // An update may have given the plugin a hook, and half of a plugin is worse than none.
    if (loaded.needs.length) return this.#fail(`needs more than tools (${loaded.needs.map((need) => need.name)})`)
    this.listener.tools(loaded.tools)
    this.#phase = 'serve'
    this.#ready.resolve()
  }

  #beat() {
    const limit = { boot: BOOT_BEATS, load: LOAD_BEATS, serve: Infinity }[this.#phase]
    if (++this.#beats > limit) this.#fail(`did not ${this.#phase} in ${limit} s`)
    else if (this.#phase !== 'serve') return
    else if (++this.#silence > this.config.stall)
      this.#fail(`was stuck for ${this.config.stall} s, as in an endless loop`)
    else this.#send({ kind: 'ping' })
  }

  /** @param {string} why */
  #fail(why) {
    if (this.ended) return
    if (this.#phase === 'serve' && !this.#calls.size) this.listener.idleFault(why)
    this.#kill()
    this.#end(why)
  }

  /** @param {string} why */
  #end(why) {
    this.ended = true
    clearInterval(this.#pulse)
    for (const open of [this.#ready, ...this.#calls.values()]) open.reject(this.#error(why))
  }

  /** @param {string} why */
  #error(why) {
    const next = this.#phase === 'serve' ? ' The next call starts it again, without what it held in memory.' : ''
    return new Error(`The isolated plugin ${this.config.plugin} ${why}.${next}`)
  }

  /** @param {string} why */
  #gone(why) {
    this.#fail(why)
    this.#dropHome()
    this.#exited.resolve()
  }

  /** With its process group: what it started could hold a port or a lock that its successor needs. */
  #kill() {
    const { pid } = this.#process
    try {
      if (pid && process.platform !== 'win32') process.kill(-pid, 'SIGKILL')
      else this.#process.kill('SIGKILL')
    } catch {} // The group is empty already.
  }

  #dropHome() {
    rm(this.#home, { recursive: true, force: true }).catch(() => {})
  }
}
