import type { Words } from '../types.js'

/** checkpoints/listing.py */
export interface ChangedFile {
  path: string
  kind: 'created' | 'modified' | 'deleted'
  type: 'file' | 'link' | 'folder' | 'repository'
  by: 'call' | 'parallel' | 'job' | 'unknown'
  in_doubt: boolean
  lost: boolean
  undone: boolean
  restorable: boolean
  first: number
  last: number
}

export interface ChangingCall {
  call: string
  tool: string
  action: string
  subagent: boolean
  time: number
  files: ChangedFile[]
  more: number
  undone: boolean
}

export interface ChangingTurn {
  kind: 'call' | 'undo' | 'redo'
  session: string
  generation: number
  turn: number
  request: string
  time: number
  calls: ChangingCall[]
  files: number
  lost: number
  undone: boolean
  undo: string
}

export interface Listing {
  folder: string
  files: number
  turns: ChangingTurn[]
  others: { path: string; session: string }[]
  not_kept: { path: string; why: 'large' | 'no_room' | 'unreadable' | 'crowded' }[]
}

/** checkpoints/diffs.py */
export interface Diff {
  lines: [sign: '+' | '-' | ' ' | '…', old: number | null, next: number | null, text: string][]
  notes: Words[]
}

/** checkpoints/history.py */
export interface Choice {
  what: 'last' | 'turn' | 'call' | 'all' | 'undo' | 'others'
  turn?: number
  call?: string
  session?: string
  paths?: string[]
}

/** checkpoints/preview.py */
export interface Row {
  path: string
  action: 'restore' | 'revert' | 'remove' | 'keep'
  disputed: boolean
  in_doubt: boolean
  failed: boolean
  why: Words | null
}

export interface Shown {
  preview: { subject: Words; files: Row[]; warnings: Words[]; token: string }
  total: number
  acting: number
}
