/** DSH ships no type declarations, so its own objects are opaque here. Only the adapters touch them. */
export type Dsh = any

/** A message in both languages, as Python's `Text` crosses the bridge. */
export interface Words {
  en: string
  zh: string
}

/** Written by `reins install`: see worker/manifest.py. */
export interface Manifest {
  protocol: number
  version: string
  worker: string[]
  packageFile: string
  prompt: string
}

/** Answers a request from Python. The signal fires when Python gives up or the worker ends. */
export type Handler = (params: any, signal: AbortSignal) => unknown

export interface RequestOptions {
  signal?: AbortSignal
  /** How long Python may take, not counting the waits that it announces. */
  timeoutMs?: number
}
