import type { Words } from '../types.js'

export interface Plugin {
  name: string
  version: string
  health: 'ok' | 'partial' | 'unchecked' | 'failed' | 'off'
  detail: Words
  checked: number | null
  isolated: boolean
  command: string | null
}

export interface SetAside {
  name: string
  /** For a row, its patch file. */
  file: string | null
  time: number
  cause: Words
  command: string
}

export interface Snapshot {
  id: number
  time: number
  about: Words
  good: boolean
  plugins: string[]
  command: string
}

/** The answer of worker/routes/plugin_page.py. */
export interface Overview {
  plugins: Plugin[]
  aside: SetAside[]
  snapshots: Snapshot[]
}
