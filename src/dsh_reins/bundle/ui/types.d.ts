export type { Dsh, Words } from '../host/types.js'

/** A screen's own messages: English, then Chinese. `{name}` is filled in. */
export type Table = Record<string, [string, string]>

/** health.py's Check. */
export interface Check {
  id: string
  title: import('../host/types.js').Words
  state: 'ok' | 'warn' | 'fail'
  detail: import('../host/types.js').Words
  remedy: import('../host/types.js').Words | null
}

declare global {
  interface Window {
    __ModuleLoader__: {
      load(module: { id: string; factory(require: (name: string) => any): { apply(ctx: any): void } }): void
    }
    __reinsRequire(name: string): any
  }
}
