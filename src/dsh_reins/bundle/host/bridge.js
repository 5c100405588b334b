/** Keeps one worker alive for this DSH: the handshake, restarts with back-off, and a fresh worker after an upgrade. */
import { EventEmitter } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { parse, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, Peer, ReinsError } from './peer.js'

/** @import { Dsh, Handler, Manifest, RequestOptions } from './types.js' */

const BACK_OFF_MS = [0, 250, 1000, 4000, 15_000, 30_000]
/** A request waits for a restart that is this close; otherwise it fails at once. */
const PATIENCE_MS = 1000
/** The worker gets these variables and no others, so no API key reaches it. */
const PASSED =
  /^(PATH|PATHEXT|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP|XDG_\w+|LD_LIBRARY_PATH|(HTTPS?|ALL|NO)_PROXY|REQUESTS_CA_BUNDLE|USERNAME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES.*|WINE\w*)$/i
/** Left to itself, glibc keeps each thread's freed buffers, and the worker grows with every large log that it reads. */
const ALLOCATOR = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' }

/** A workspace's `.env` is left out: with TMPDIR it could have any folder taken for a disposable one. @param {Dsh} ctx */
function placeOf(ctx) {
  const launch = ctx.get('launchEnvironment')
  const home = resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[\\/])/, homedir))
  const passed = Object.entries(process.env).filter(
    ([name]) => PASSED.test(name) && launch?.get(name)?.source !== 'project-env',
  )
  return { cwd: parse(home).root, env: { ...Object.fromEntries(passed), ...ALLOCATOR, DSH_HOME: home } }
}

/** @returns {Manifest} */
export const readManifest = () => JSON.parse(readFileSync(new URL('manifest.json', import.meta.url), 'utf8'))

/** Tells one install of Reins from the next. Undefined while the manifest names none that exists. */
function installed() {
  try {
    const { packageFile } = readManifest()
    const { ino, mtimeMs } = statSync(packageFile)
    return `${packageFile} ${ino} ${mtimeMs}`
  } catch {
    return undefined
  }
}

/** @param {Manifest} manifest */
const goneFrom = ({ packageFile }) =>
  new ReinsError('worker', {
    en: `Reins was moved or removed: ${packageFile} is gone. Run \`reins install\` from where it is now. In a moved virtual environment, type \`python -m dsh_reins\` for \`reins\`, with that environment's Python.`,
    zh: `Reins 已被移动或删除：${packageFile} 不存在。请从它现在的位置运行 \`reins install\`。若移动的是虚拟环境，请用其中的 Python，以 \`python -m dsh_reins\` 代替 \`reins\`。`,
  })

/** Emits `up` after each handshake, and `down` with each fault. */
export class Bridge extends EventEmitter {
  /** @type {Map<string, Handler>} */
  handlers = new Map()
  /** Why there is no worker just now. @type {ReinsError | undefined} */
  fault
  /** @type {Peer | undefined} */
  #peer
  /** @type {Promise<void> | undefined} */
  #starting
  #failures = 0
  #closed = new AbortController()
  /** The latest worker, from before its handshake. @type {Peer | undefined} */
  #latest
  /** What `installed()` gave when the latest worker started. @type {string | undefined} */
  #install
  /** The manifest that came with this code. An install can replace the one on disk. @type {Manifest | undefined} */
  #own
  #backOff = new AbortController()
  #place

  /** @param {Dsh} ctx */
  constructor(ctx) {
    super()
    this.#place = placeOf(ctx)
    this.setMaxListeners(0)
    this.#schedule()
  }

  get pid() {
    return this.#peer?.pid
  }

  /** Rejects with a ReinsError. @param {string} method @param {unknown} [params] @param {RequestOptions} [options] */
  async request(method, params = null, options = {}) {
    this.#followUpgrade()
    if (!this.#peer) await this.#starting
    if (!this.#peer) throw this.fault
    const result = await this.#peer.request(method, params, options)
    this.#failures = 0
    return result
  }

  /** An event, in order with requests. It is dropped while the worker is down. @param {string} method @param {unknown} [params] */
  notify(method, params = null) {
    if (this.#peer) this.#peer.notify(method, params)
    else void this.#starting?.then(() => this.#peer?.notify(method, params))
  }

  close() {
    this.#closed.abort()
    this.#backOff.abort()
    this.#latest?.end('Reins was switched off', 'Reins 已关闭')
  }

  /** A worker imports its parts on first use, so one that outlived an upgrade would mix two versions. */
  #followUpgrade() {
    const now = installed()
    const isStarting = !this.#peer && this.#starting
    if (!now || now === this.#install || isStarting || this.#closed.signal.aborted) return
    const old = this.#peer
    this.#peer = undefined
    this.#latest = undefined
    this.#failures = 0
    this.#backOff.abort()
    old?.end('Reins was upgraded; try again', 'Reins 已升级，请重试')
    this.#schedule()
  }

  #schedule() {
    this.#backOff = new AbortController()
    const delay = BACK_OFF_MS[Math.min(Math.max(this.#failures - 1, 0), BACK_OFF_MS.length - 1)]
    const pause = delay ? sleep(delay, undefined, { signal: this.#backOff.signal, ref: false }) : Promise.resolve()
    const start = () => {
      this.#starting = attempt // All wait on the one promise, so they keep their order.
      return this.#start()
    }
    /** @type {Promise<void>} */
    const attempt = pause.then(start, () => {})
    this.#starting = delay <= PATIENCE_MS ? attempt : undefined
  }

  async #start() {
    /** @type {Peer | undefined} */
    let peer
    try {
      this.#closed.signal.throwIfAborted()
      const manifest = readManifest()
      this.#own ??= manifest
      this.#install = installed()
      if (!this.#install) return this.#lost(goneFrom(manifest))
      peer = new Peer(manifest.worker, this.#place, this.handlers, (fault) => {
        if (peer === this.#latest) this.#lost(fault)
      })
      this.#latest = peer
      const hello = await peer.request('reins.hello', null)
      if (hello.protocol !== this.#own.protocol) {
        return peer.end(
          `it is not this bundle's version (${hello.version}); run \`reins install\`, then restart DSH`,
          `与插件包版本不一致（${hello.version}）；请运行 \`reins install\`，然后重启 DSH`,
        )
      }
    } catch (error) {
      const why = messageOf(error)
      if (peer) return peer.end(`the handshake failed (${why})`, `握手失败（${why}）`)
      return this.#lost(
        new ReinsError('worker', { en: `Reins is not fully installed: ${why}.`, zh: `Reins 未完整安装：${why}。` }),
      )
    }
    this.#peer = peer
    this.fault = undefined
    this.emit('up')
  }

  /** @param {ReinsError} fault */
  #lost(fault) {
    this.#peer = undefined
    this.fault = fault
    if (this.#closed.signal.aborted) return
    this.#failures += 1
    this.#schedule()
    this.emit('down', fault)
  }
}
