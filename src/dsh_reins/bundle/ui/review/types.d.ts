/** What worker/routes/review.py sends. */
import type { Words } from '../types.js'

export type Scope = 'session' | 'project' | 'all'
export interface Stats {
  calls: number
  refused: number
  model_calls: number
  model_calls_saved: number
  tokens: number
}
export interface Row {
  id: number
  time: number
  subagent: boolean
  tool: string
  action: string
  verdict: string
  by: string
  outcome: Words
  rule: string
  reason: Words
  milliseconds: number
  tokens: number
  widened_to: string
}
/** The rules that would allow calls like one decision's, and where they already hold. */
export interface Offer {
  permits: Words[]
  held: Scope[]
}
export interface Pending {
  time: number
  tool: string
  action: string
  reason: Words
}
export interface Question {
  id: number
  state: 'waiting' | 'missed' | 'given' | 'dismissed'
  question: { time: number; tool: string; action: string; reason: Words }
}
export interface Permit {
  id: string
  scope: Scope
  where: string
  text: Words
}
export interface Listed {
  stats: Stats
  rows: Row[]
  offers: Record<number, Offer>
  pending: Pending[]
  questions: Question[]
  permits: Permit[]
}
