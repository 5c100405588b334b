/** The way to Python: calls of its `@page` routes, and the events that it publishes. */
import { React } from './dsh.js'
import { language } from './words.js'

/** @import { Dsh, Words } from '../types.js' */
/** @typedef {{text: Words, level: 'info' | 'warn' | 'fail', time: number}} Notice */

const RECONNECT_MS = 1000
const events = new EventTarget()

export class CallError extends Error {
  /** @param {string} kind @param {Words} text */
  constructor(kind, text) {
    super(text.en)
    this.kind = kind
    this.text = text
  }
}

/** @param {string} path @param {unknown} body @param {AbortSignal} [signal] */
async function post(path, body, signal) {
  try {
    const url = new URL(`api/reins/${path}`, document.baseURI)
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(body), signal })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    return await response.json()
  } catch (error) {
    throw new CallError('unreachable', { en: `Cannot reach DSH (${error}).`, zh: `无法连接 DSH（${error}）。` })
  }
}

/** Rejects with a CallError. @param {string} method @param {object} [params] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function call(method, params = {}, signal = undefined) {
  const { result, error } = await post('call', { method, params }, signal)
  if (error) throw new CallError(error.kind, error.text)
  return result
}

/**
 * What the bundle knows without Python. Asking also tells it which language the user reads.
 * @returns {Promise<{files: string[], notices: Notice[], fault?: Words}>}
 */
export const readState = () => post('state', { language: language() })

/**
 * Events can be missed while disconnected, so `connected` follows every gap: read your state again on it.
 * @param {string} topic @param {(data: any) => void} listener @returns {() => void}
 */
export function onEvent(topic, listener) {
  /** @param {Event} event */
  const pass = (event) => listener(/** @type {CustomEvent} */ (event).detail)
  events.addEventListener(topic, pass)
  return () => events.removeEventListener(topic, pass)
}

/** @param {Dsh} ctx */
export async function listen(ctx) {
  const control = new AbortController()
  ctx.effect(() => () => control.abort())
  const watch = {
    id: 'dsh-reins#reins/watch',
    service: 'reins',
    namespace: 'reins',
    method: 'watch',
    mode: 'stream',
    invocation: { kind: 'direct' },
    parameters: [],
    cancellation: { parameter: 'signal' },
    result: { mode: 'src-json' },
  }
  await ctx.remote.$mount({ package: 'dsh-reins', descriptors: [watch] })
  const follow = async () => {
    for await (const { topic, data } of ctx.get('remote.reins').watch(control.signal)) {
      events.dispatchEvent(new CustomEvent(topic, { detail: data }))
    }
  }
  const again = () => control.signal.aborted || setTimeout(connect, RECONNECT_MS)
  const connect = () => void follow().then(again, again)
  connect()
}

/**
 * A route's answer, read again on the named events and, while the page is visible, every `everyMs`.
 * Old data stays on screen during a reload, but never after the question has changed.
 * @template T
 * @param {string} method
 * @param {object} [params]
 * @param {{on?: string[], everyMs?: number, enabled?: boolean}} [options]
 * @returns {{data: T | undefined, error: CallError | undefined, reload: () => void}}
 */
export function useQuery(method, params = {}, { on = [], everyMs = 0, enabled = true } = {}) {
  const question = JSON.stringify([method, params])
  const topics = on.join()
  const [state, setState] = React.useState(/** @type {{question?: string, data?: T, error?: CallError}} */ ({}))
  const reloader = React.useRef(() => {})
  React.useEffect(() => {
    if (!enabled) return
    const control = new AbortController()
    const [route, values] = JSON.parse(question)
    let busy = false
    let stale = false
    async function load() {
      stale = busy
      if (busy) return
      busy = true
      const answer = await call(route, values, control.signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      )
      if (control.signal.aborted) return
      setState({ question, ...answer })
      busy = false
      if (stale) void load()
    }
    reloader.current = load
    void load()
    const stops = ['connected', 'worker', ...topics.split(',')].map((topic) => onEvent(topic, load))
    const timer = everyMs ? setInterval(() => document.hidden || busy || load(), everyMs) : undefined
    return () => {
      control.abort()
      clearInterval(timer)
      for (const stop of stops) stop()
    }
  }, [question, topics, everyMs, enabled])
  const reload = React.useCallback(() => reloader.current(), [])
  const { data, error } = state.question === question ? state : { data: undefined, error: undefined }
  return { data, error, reload }
}

/** For a button's work: `run(async () => …)` tracks whether it is under way, and keeps its failure to show. */
export function useAction() {
  const [state, setState] = React.useState(/** @type {{busy: boolean, error?: Error}} */ ({ busy: false }))
  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    setState({ busy: true })
    try {
      await work()
      setState({ busy: false })
    } catch (error) {
      setState({ busy: false, error: /** @type {Error} */ (error) })
    }
  }
  return { ...state, run }
}
