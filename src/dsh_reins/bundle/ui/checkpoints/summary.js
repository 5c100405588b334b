/** A session's turns without their files. Its header and each of its turns draw from one request. */
import { React } from '../kit/dsh.js'
import { call, onEvent } from '../kit/rpc.js'

/** @import { Listing } from './types.js' */

class Summary {
  /** @type {Listing | undefined} */
  #listing
  /** @type {Set<() => void>} */
  #listeners = new Set()
  /** @type {(() => void)[]} */
  #stops = []
  #asked = 0

  /** @param {string} session */
  constructor(session) {
    this.session = session
  }

  #load = async () => {
    const asked = ++this.#asked
    // The tab shows any failure, and the next event tries again.
    const listing = await call('checkpoints.changes', { session: this.session, files: 0 }).catch(() => this.#listing)
    if (asked !== this.#asked) return
    this.#listing = listing
    for (const listener of this.#listeners) listener()
  }

  /** An undo in a terminal sends no event, so the window's focus counts as one. @param {() => void} listener */
  subscribe = (listener) => {
    if (!this.#listeners.size) {
      this.#stops = ['connected', 'worker', 'turn-changes'].map((topic) => onEvent(topic, this.#load))
      window.addEventListener('focus', this.#load)
      void this.#load()
    }
    this.#listeners.add(listener)
    return () => {
      this.#listeners.delete(listener)
      if (this.#listeners.size) return
      for (const stop of this.#stops) stop()
      window.removeEventListener('focus', this.#load)
    }
  }

  read = () => this.#listing
}

/** @type {Map<string, Summary>} */
const summaries = new Map()

/** @param {string} session */
export function useSummary(session) {
  const summary = summaries.get(session) ?? new Summary(session)
  summaries.set(session, summary)
  return React.useSyncExternalStore(summary.subscribe, summary.read)
}
