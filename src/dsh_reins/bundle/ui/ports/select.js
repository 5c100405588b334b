/** Which rows the list shows, and the small facts that are derived for display. */
import { language } from '../kit/words.js'

/** @import { Filters, Listener, Panel } from './types.js' */

export const GROUPS = /** @type {const} */ (['project', 'development', 'other'])
const UNITS = /** @type {const} */ ([
  [86400, 'day'],
  [3600, 'hour'],
  [60, 'minute'],
  [0, 'second'],
])

/** @param {{address: string, port: number}} listener */
export const endpoint = ({ address, port }) => (address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`)

/** A server on every address is reached by the name that reaches DSH. @param {Listener} listener */
export const urlOf = ({ address, port }) =>
  `http://${['0.0.0.0', '::'].includes(address) ? `${location.hostname}:${port}` : endpoint({ address, port })}/`

/** @param {number} started seconds since the epoch */
export function age(started) {
  const seconds = Math.max(Date.now() / 1000 - started, 1)
  const [size, unit] = UNITS.find(([least]) => seconds >= least) ?? UNITS[3]
  return Math.floor(seconds / (size || 1)).toLocaleString(language(), { style: 'unit', unit })
}

/** @param {Listener} listener */
function searchable({ origin, processes, project, toolchain, owner, ...listener }) {
  const facts = processes.flatMap(({ pid, program, command }) => [pid, program, command])
  const { session, top_session, call, request } = origin
  return [endpoint(listener), project, toolchain, owner?.id, session, top_session, call, request, ...facts]
    .join('\n')
    .toLowerCase()
}

/**
 * The rows in the order shown, and how many more the scope alone hides. A search looks beyond the scope.
 * @param {Panel} panel @param {Filters} filters
 */
export function select({ view, refusals }, { search, scope, starter, stoppable }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const matching = view.listeners.filter(
    (listener) =>
      (starter === 'anyone' || (listener.origin.level !== 'none') === (starter === 'agent')) &&
      (!stoppable || listener.pids.some((pid) => !refusals[pid])) &&
      words.every((word) => searchable(listener).includes(word)),
  )
  const groups = scope === 'all' || words.length ? GROUPS : GROUPS.slice(0, 2)
  const rows = groups.flatMap((group) => matching.filter((listener) => listener.group === group))
  return { rows, beyond: matching.length - rows.length }
}
