export type { Dsh } from '../../../bundle/host/types.js'

/** The config of the stand-in's row, as isolation/rows.py writes it. */
export interface Config {
  version: number
  plugin: string
  /** Each of the plugin's rows, and whether its own `disabled` holds. */
  off: Record<string, unknown>
  timeout: number
  stall: number
}

export interface Row {
  name: string
  config: unknown
  inject?: unknown
}

export interface Tool {
  name: string
  schema: object
  hasMeta: boolean
  timeoutMs?: number
}

/** What the plugin did as it loaded. `needs` is what no child can give it. */
export interface Loaded {
  tools: Tool[]
  needs: { kind: 'service' | 'event' | 'feature'; name: string }[]
  wants: string[]
  provides: string[]
}
