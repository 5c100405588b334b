import type { Words } from '../types.js'

export interface Plugin {
  name: string
  version: string
  health: 'ok' | 'partial' | 'unchecked' | 'failed' | 'off'
  detail: Words
  checked: number | null
  isolated: boolean
}

export interface SetAside {
  name: string
  /** For a row, its patch file. */
  file: string | null
  time: number
  cause: Words
}

export interface Snapshot {
  id: number
  time: number
  about: Words
  good: boolean
  plugins: string[]
}

/** The answer of worker/routes/plugin_page.py. */
export interface Overview {
  plugins: Plugin[]
  aside: SetAside[]
  snapshots: Snapshot[]
}

export interface Result {
  state: 'done' | 'refused' | 'failed' | 'cancelled'
  text: Words
  snapshot: number | null
  remedy: Words | null
  details: string
  /** Set if the user can overrule it. */
  signature: string
  /** Set if fetching failed, which DSH's dialog explains itself. */
  pnpm_output: string
}

export interface Job {
  id: string
  action:
    | 'install'
    | 'enable_bundle'
    | 'enable_row'
    | 'exempt'
    | 'uninstall'
    | 'take_back'
    | 'check'
    | 'restore'
    | 'set_aside'
    | 'remove'
    | 'rollback'
  target: string
  background: boolean
  cancellable: boolean
  step: Words | null
  result: Result | null
}
