/** A list that screens add to, and that a shared part of the page draws. */
import { Shared } from './shared.js'

/** @import { Dsh } from '../types.js' */

/** @template {{order: number}} T @extends {Shared<T[]>} */
export class SharedList extends Shared {
  constructor() {
    super([])
  }

  /** For as long as `ctx` lives. @param {Dsh} ctx @param {T} item */
  add(ctx, item) {
    ctx.effect(() => {
      this.set([...this.read(), item].sort((a, b) => a.order - b.order))
      return () => this.set(this.read().filter((other) => other !== item))
    })
  }
}
