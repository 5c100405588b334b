/** A value that lives outside any component, so that one set before its component is drawn still shows. */
import { React } from './dsh.js'

/** @template T */
export class Shared {
  #value
  #changes = new EventTarget()

  /** @param {T} value */
  constructor(value) {
    this.#value = value
  }

  read = () => this.#value

  /** @param {T} value */
  set(value) {
    this.#value = value
    this.#changes.dispatchEvent(new Event('change'))
  }

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#changes.addEventListener('change', listener)
    return () => this.#changes.removeEventListener('change', listener)
  }
}

/** @template T @param {Shared<T>} shared */
export const useShared = (shared) => React.useSyncExternalStore(shared.subscribe, shared.read)
