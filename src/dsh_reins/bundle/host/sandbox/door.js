/**
 * Where a command's supervisor asks about a peer. It lives here so that it outlasts the worker.
 * It can only have a question put: it approves, stops and reveals nothing, and no sandbox can see it.
 */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { createInterface } from 'node:readline'

/** @import { Server, Socket } from 'node:net' */
/** @import { Reins } from '../reins.js' */

export class Door {
  /** Not the system's temp folder, whose path can be too long for a socket. */
  #folder = `/tmp/dsh-reins-door-${randomUUID()}`
  path = `${this.#folder}/door`
  /** The call for which each running program now works, by its plan's key. @type {Map<string, () => object>} */
  calls = new Map()
  /** @type {Server | undefined} */
  #server
  #reins
  #remove = () => rmSync(this.#folder, { recursive: true, force: true })

  /** @param {Reins} reins */
  constructor(reins) {
    this.#reins = reins
  }

  /** Listens, or listens again if a cleaner of /tmp took the socket away. */
  async open() {
    if (this.#server && existsSync(this.path)) return
    this.close()
    mkdirSync(this.#folder, { mode: 0o700 })
    process.once('exit', this.#remove)
    this.#server = createServer((socket) => this.#answer(socket)).unref()
    await once(this.#server.listen(this.path), 'listening')
  }

  close() {
    if (!this.#server) return
    this.#server.close()
    this.#server = undefined
    process.off('exit', this.#remove)
    this.#remove()
  }

  /** @param {Socket} socket */
  async #answer(socket) {
    const gone = new AbortController()
    socket.on('error', () => {}).on('close', () => gone.abort())
    try {
      const [line] = await once(createInterface({ input: socket }), 'line', { signal: gone.signal })
      const { key, ...peer } = JSON.parse(line)
      const question = { ...peer, call: this.calls.get(key)?.() }
      socket.end(`${JSON.stringify(await this.#reins.request('sandbox.reach', question, { signal: gone.signal }))}\n`)
    } catch {
      socket.destroy() // The supervisor takes no answer for a refusal.
    }
  }
}
