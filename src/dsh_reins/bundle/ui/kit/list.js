/** A list that screens add to, and that a shared part of the page draws. */
import { React } from './dsh.js'

/** @import { Dsh } from '../types.js' */

/** @template {{order: number}} T */
export class SharedList {
  /** @type {T[]} */
  #items = []
  #changes = new EventTarget()

  /** For as long as `ctx` lives. @param {Dsh} ctx @param {T} item */
  add(ctx, item) {
    ctx.effect(() => {
      this.#replace([...this.#items, item])
      return () => this.#replace(this.#items.filter((other) => other !== item))
    })
  }

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#changes.addEventListener('change', listener)
    return () => this.#changes.removeEventListener('change', listener)
  }

  read = () => this.#items

  /** @param {T[]} items */
  #replace(items) {
    this.#items = items.sort((a, b) => a.order - b.order)
    this.#changes.dispatchEvent(new Event('change'))
  }
}

/** @template {{order: number}} T @param {SharedList<T>} list */
export const useList = (list) => React.useSyncExternalStore(list.subscribe, list.read)
