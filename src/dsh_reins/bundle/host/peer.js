/** One worker process and the JSON-RPC conversation with it. Any fault ends both; the bridge starts another. */
import { spawn } from 'node:child_process'

/** @import { Handler, RequestOptions, Words } from './types.js' */

const TIMEOUT_MS = 30_000
/** Counted in beats of a second rather than by the clock, so that a sleeping laptop is not a hung worker. */
const SILENT_BEATS = 10
/** How long a worker that has ended gets for its last words. A process that it started may keep the pipes open. */
const LAST_WORDS_MS = 200
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

export class ReinsError extends Error {
  /** @param {string} kind @param {Words} text */
  constructor(kind, text) {
    super(text.en)
    this.kind = kind
    this.text = text
  }
}

/** @param {unknown} error @returns {string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error))

/** @param {object} message */
function lineOf(message) {
  const line = JSON.stringify({ jsonrpc: '2.0', ...message })
  if (!line.includes('\\ud')) return `${line}\n`
  // Half a surrogate pair is legal in a JavaScript string and in no UTF-8 one.
  return `${line.replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (found) => (found === '\\\\' ? found : '\ufffd'))}\n`
}

/** Not `readline`: it also ends a line at U+2028, which JSON leaves bare. @param {import('node:stream').Readable} stream @param {(line: string) => void} take */
function eachLine(stream, take) {
  let begun = ''
  stream.setEncoding('utf8').on('data', (/** @type {string} */ chunk) => {
    const lines = chunk.split('\n')
    lines[0] = begun + lines[0]
    begun = lines.pop() ?? ''
    for (const line of lines) take(line)
  })
}

/** Throws unless it has words in both languages. @param {any} error */
function errorOf({ data: { kind, text } }) {
  if (typeof text.en !== 'string' || typeof text.zh !== 'string') throw new TypeError('an error without words')
  return new ReinsError(kind, text)
}

export class Peer {
  /** @type {Map<number, {settle: (error: unknown, result?: unknown) => void, wait: (ms: number) => void}>} */
  #sent = new Map()
  /** @type {Map<number, AbortController>} */
  #serving = new Map()
  #count = 0
  #silence = 0
  #lastError = ''
  /** @type {NodeJS.Timeout | undefined} */
  #pulse
  /** @type {ReinsError | undefined} */
  #fault
  #child
  #handlers
  #onEnd

  /**
   * @param {string[]} argv
   * @param {{cwd: string, env: NodeJS.ProcessEnv}} place
   * @param {Map<string, Handler>} handlers
   * @param {(fault: ReinsError) => void} onEnd
   */
  constructor([program, ...args], place, handlers, onEnd) {
    this.#handlers = handlers
    this.#onEnd = onEnd
    const child = spawn(program, args, { ...place, windowsHide: true })
    this.#child = child
    child.on('error', (error) => this.end(`it could not start (${error.message})`, `无法启动（${error.message}）`))
    if (!child.stdin) return // With no file descriptor left there are no pipes, only that error.
    const ended = () => {
      const how = `${child.signalCode ?? `exit ${child.exitCode}`}${this.#lastError && `: ${this.#lastError}`}`
      this.end(`it ended (${how})`, `已退出（${how}）`)
    }
    child.on('close', ended).on('exit', () => setTimeout(ended, LAST_WORDS_MS).unref())
    for (const pipe of child.stdio) pipe?.on('error', () => {}) // The worker's end follows, and names the cause.
    eachLine(child.stdout, (line) => this.#receive(line))
    eachLine(child.stderr, (line) => {
      if (line.trim()) this.#lastError = line.trim().slice(0, 300)
      console.error(`reins worker: ${line}`)
    })
  }

  get pid() {
    return this.#child.pid
  }

  /** @param {string} method @param {unknown} params @param {RequestOptions} options @returns {Promise<any>} */
  request(method, params, { signal, timeoutMs = TIMEOUT_MS } = {}) {
    return new Promise((resolve, reject) => {
      if (this.#fault) throw this.#fault
      signal?.throwIfAborted()
      const id = ++this.#count
      this.#write(lineOf({ id, method, params }))
      /** @type {NodeJS.Timeout | undefined} */
      let timer
      /** @param {unknown} error @param {unknown} [result] */
      const settle = (error, result) => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', abort)
        this.#sent.delete(id)
        if (error) reject(error)
        else resolve(result)
      }
      /** @param {unknown} error */
      const withdraw = (error) => {
        this.notify('$/cancel', id)
        settle(error)
      }
      const abort = () => withdraw(new ReinsError('cancelled', { en: 'Cancelled.', zh: '已取消。' }))
      const late = { en: `Reins gave no answer to ${method} in time.`, zh: `Reins 未能及时响应 ${method}。` }
      /** @param {number} ms */
      const wait = (ms) => {
        clearTimeout(timer)
        timer = setTimeout(() => withdraw(new ReinsError('timeout', late)), Math.min(ms + timeoutMs, LONGEST_TIMER_MS))
      }
      wait(0)
      signal?.addEventListener('abort', abort, { once: true })
      this.#sent.set(id, { settle, wait })
      this.#pulse ??= setInterval(() => this.#beat(), 1000).unref()
    })
  }

  /** @param {string} method @param {unknown} params */
  notify(method, params) {
    this.#write(lineOf({ method, params }))
  }

  /** Ends this one process, never its group: what the user started is not ours. @param {string} en @param {string} zh */
  end(en, zh) {
    if (this.#fault) return
    const fault = new ReinsError('worker', {
      en: `The Reins worker is down: ${en}.`,
      zh: `Reins 工作进程不可用：${zh}。`,
    })
    this.#fault = fault
    clearInterval(this.#pulse)
    for (const pipe of this.#child.stdio ?? []) pipe?.destroy() // An open one would keep a headless DSH from exiting.
    if (this.pid) this.#child.kill('SIGKILL')
    for (const { settle } of this.#sent.values()) settle(fault)
    for (const control of this.#serving.values()) control.abort()
    this.#onEnd(fault)
  }

  /** @param {string} line */
  #write(line) {
    if (!this.#fault) this.#child.stdin?.write(line)
  }

  /** Runs only while a request is open, so an idle worker is never woken. */
  #beat() {
    if (this.#sent.size === 0 && this.#silence === 0) {
      clearInterval(this.#pulse)
      this.#pulse = undefined
    } else if (++this.#silence > SILENT_BEATS) this.end('it stopped answering', '已停止响应')
    else this.notify('$/ping', null)
  }

  /** @param {string} line */
  #receive(line) {
    if (this.#fault) return
    this.#silence = 0
    try {
      const message = JSON.parse(line)
      if (message.jsonrpc !== '2.0') throw new TypeError('not JSON-RPC')
      this.#route(message)
    } catch {
      this.end('it sent something that is not a Reins message', '发来了无法识别的内容')
    }
  }

  /** @param {{id: number, method?: string, params?: any, result?: unknown, error?: any}} message */
  #route({ id, method, params, result, error }) {
    if (method === undefined) this.#sent.get(id)?.settle(error && errorOf(error), result)
    else if (method === '$/extend') this.#sent.get(params.id)?.wait(params.seconds * 1000)
    else if (method === '$/cancel') this.#serving.get(params)?.abort()
    else if (method !== '$/pong') void this.#serve(id, method, params)
  }

  /** @param {number | undefined} id @param {string} method @param {unknown} params */
  async #serve(id, method, params) {
    const control = new AbortController()
    if (id !== undefined) this.#serving.set(id, control)
    let line
    try {
      const handler = this.#handlers.get(method)
      if (!handler) throw Object.assign(new Error('this DSH or profile does not offer it'), { code: 'missing' })
      line = lineOf({ id, result: (await handler(params, control.signal)) ?? null })
    } catch (error) {
      const { code, name } = Object(error)
      line = lineOf({ id, error: { code: -32000, message: messageOf(error), data: { kind: code ?? name } } })
    }
    if (id === undefined) return
    this.#serving.delete(id)
    this.#write(line)
  }
}
