/** Ties processes to calls: a marker in their environment, and a report of each first process (ports/marker.py, roots.py). */
import { AsyncLocalStorage } from 'node:async_hooks'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { uptime } from 'node:os'
import { readManifest } from '../bridge.js'

/** @import { ChildProcess } from 'node:child_process' */
/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */
/** @typedef {{exec: Dsh, time: number, open: boolean, shell: boolean, spawned: boolean, booted?: number}} Running */
/** @typedef {{pid: number, marker: string, shared: boolean, asked: number, spawned: number, ended?: number}} Root */

const MARKER = 'DSH_REINS_CALL'
const VERSION = 1
/** Reports are dropped while the worker is down, so the next worker is told these again. */
const ROOTS_KEPT = 256
/** So that no call waits for a report, and a few short commands make one. */
const REPORT_AFTER_MS = 200

const now = () => Date.now() / 1000

/** @param {Running} call @param {string} [terminal] */
function markerOf(call, terminal = '') {
  call.booted ??= Math.round(Date.now() - uptime() * 1000)
  const { agent, callId } = call.exec
  const fields = [VERSION, agent.session.id, callId, terminal, process.pid, call.time, call.booted]
  return fields.map((field) => encodeURIComponent(String(field).toWellFormed())).join('/')
}

/**
 * @param {Dsh} ctx @param {Reins} reins
 * @returns {{marking: boolean, terminals: WeakMap<object, Dsh>, flush: () => void}} `terminals` has each agent's
 * terminal service, and `flush` sends the reports that are waiting.
 */
export function trace(ctx, reins) {
  /** @type {AsyncLocalStorage<Running | undefined>} */
  const calls = new AsyncLocalStorage()
  const state = { marking: false, terminals: new WeakMap(), flush }
  const worker = readManifest().worker.join()
  /** @type {Root[]} */
  const roots = []
  /** @type {Set<Root>} */
  const unreported = new Set()

  function flush() {
    if (!unreported.size) return
    reins.notify('ports.rooted', [...unreported])
    unreported.clear()
    reins.publish('ports')
  }

  /** @param {Root} root */
  function report(root) {
    if (!unreported.size) setTimeout(flush, REPORT_AFTER_MS).unref()
    unreported.add(root)
  }

  /** @param {Root} root @returns {() => void} To call when it has ended. */
  function record(root) {
    if (roots.push(root) > ROOTS_KEPT) roots.shift()
    report(root)
    return () => report(Object.assign(root, { ended: now() }))
  }

  /** Node calls this inside the call's async context, just before it spawns. @param {unknown} message */
  function onChild(message) {
    const call = calls.getStore()
    // The context lingers in whatever the call set going. Only a background job's own process comes after the result.
    if (!call || !(call.open || (call.shell && !call.spawned))) return
    const child = /** @type {{process: ChildProcess}} */ (message).process
    const asked = now()
    child.once('spawn', () => {
      if (!child.pid || child.spawnargs.join() === worker) return
      call.spawned = true
      child.once('exit', record({ pid: child.pid, marker: markerOf(call), shared: !call.shell, asked, spawned: now() }))
    })
  }

  /** Terminals skip both `shellEnv` and Node's own spawn. @param {Dsh} subprocess @param {Running} call */
  function markingTerminals(subprocess, call) {
    /** @param {Dsh} spec */
    async function spawnTerminal(spec) {
      const id = spec.env?.DSH_PTY_SESSION_ID
      if (!id) return subprocess.spawnTerminal(spec)
      const [marker, asked] = [markerOf(call, id), now()]
      const terminal = await subprocess.spawnTerminal({ ...spec, env: { ...spec.env, [MARKER]: marker } })
      if (terminal.pid) {
        const ended = record({ pid: terminal.pid, marker, shared: false, asked, spawned: now() })
        terminal.done?.then(ended, ended)
      }
      return terminal
    }
    return new Proxy(subprocess, { get: (target, key) => (key === 'spawnTerminal' ? spawnTerminal : target[key]) })
  }

  ctx.on('tools/execute', (/** @type {Dsh} */ exec, /** @type {() => Promise<unknown>} */ next) => {
    const call = exec.agent && { exec, time: Date.now(), open: true, shell: false, spawned: false }
    return calls.run(call, async () => {
      try {
        return await next()
      } finally {
        if (call) call.open = false
      }
    })
  })

  // Each agent preset has a terminal service of its own, which `ctx.get` cannot reach.
  ctx.on(
    'internal/get',
    (/** @type {Dsh} */ _ctx, /** @type {string} */ name, /** @type {Error} */ _error, /** @type {Dsh} */ next) => {
      const service = next()
      const call = (name === 'terminals' || name === 'subprocess') && service && calls.getStore()
      if (!call?.open) return service
      if (name === 'subprocess') return markingTerminals(service, call)
      state.terminals.set(call.exec.agent, service)
      return service
    },
  )

  ctx.inject(['shellEnv'], (/** @type {Dsh} */ scope) => {
    scope.shellEnv.register({
      name: 'reins',
      variables: { [MARKER]: { description: 'Names the tool call that started this process.' } },
      resolve(/** @type {Dsh} */ exec) {
        const call = calls.getStore()
        if (!call || call.exec.callId !== exec.callId) return {}
        call.shell = true
        return { [MARKER]: markerOf(call) }
      },
    })
    scope.effect(() => {
      state.marking = true
      return () => Object.assign(state, { marking: false })
    })
  })

  ctx.effect(() => {
    subscribe('child_process', onChild)
    return () => unsubscribe('child_process', onChild)
  })
  reins.onWorker(ctx, () => {
    reins.notify('ports.stamp_dsh', process.pid) // The worker serves this before it checks any call.
    if (roots.length) reins.notify('ports.rooted', roots)
  })
  return state
}
