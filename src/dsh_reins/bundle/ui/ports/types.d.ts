/** The records of ports/records.py, ports/stop.py and worker/routes/ports.py. */
import type { Words } from '../types.js'

export interface Origin {
  level: 'verified' | 'inferred' | 'none'
  evidence: Words
  session: string | null
  top_session: string | null
  turn: number | null
  step: number | null
  call: string | null
  seq: number | null
  tool: string | null
  request: string | null
  terminal: string | null
}

export interface Owner {
  kind: 'job' | 'terminal'
  id: string
}

export interface Holder {
  pid: number
  program: string
  command: string
  cwd: string
  owner: Owner | null
}

export interface Listener {
  port: number
  address: string
  exposed: boolean
  pids: number[]
  program: string
  command: string
  project: string
  toolchain: string
  started: number | null
  origin: Origin
  owner: Owner | null
  group: 'project' | 'development' | 'other'
  processes: Holder[]
}

export interface Panel {
  view: { listeners: Listener[]; notice: Words | null }
  refusals: Record<number, Words>
}

export interface Plan {
  port: number
  target: Holder
  force: boolean
  question: Words
  identity: string
}

export interface Stopped {
  port: number
  pid: number
  owner: Owner | null
  process_ended: boolean
  port_free: boolean
  report: Words[]
  attempt: object
}

export interface Filters {
  search: string
  scope: 'development' | 'all'
  starter: 'anyone' | 'agent' | 'outside'
  stoppable: boolean
}
