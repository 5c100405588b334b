import type { Words } from '../types.js'

export type Kind = 'question' | 'refused' | 'loop' | 'limit' | 'error' | 'interrupted' | 'changes' | 'plugin'

/** attention.py's Action. */
export interface Action {
  label: Words
  route: string
  params: object
}

export interface Question {
  id: string
  question: string
  options: string[]
  multiSelect: boolean
}

/** unattended/status.py's Shown. */
export interface Item {
  id: string
  kind: Kind
  session: string
  title: string
  time: number
  text: Words
  actions: Action[]
  questions: Question[]
}

export interface Listed {
  attention: Item[]
  dismissed: Item[]
}

/** unattended/status.py's Session. */
export interface Session {
  session: string
  title: string
  folder: string
  state: 'working' | 'retrying' | 'waiting' | 'paused' | 'error' | 'interrupted' | 'stopped' | 'finished' | 'unknown'
  time: number
  seconds: number | null
  tokens: number | null
  files_changed: number
  refusals: number
  servers: number[]
}

/** unattended/notices.py's Notice. */
export interface Alert {
  id: string
  session: string
  title: string
  body: Words
}
