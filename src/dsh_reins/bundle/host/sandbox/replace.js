/** Replacing texts throughout a tool's result. */

/** @import { Dsh } from '../types.js' */

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/**
 * A copy of JSON data with the replacements made in every string and key. The longest match wins.
 * @param {Dsh} data @param {Record<string, string>} replacements @returns {Dsh} `data` itself if nothing matched.
 */
export function replaced(data, replacements) {
  const wanted = Object.keys(replacements).sort((one, other) => other.length - one.length)
  if (!wanted.length) return data
  const pattern = new RegExp(wanted.map(escaped).join('|'), 'g')
  let matches = 0
  /** @param {string} found */
  function replacement(found) {
    matches += 1
    return replacements[found]
  }
  /** @param {Dsh} value @returns {Dsh} */
  function copy(value) {
    if (typeof value === 'string') return value.replace(pattern, replacement)
    if (Array.isArray(value)) return value.map(copy)
    if (value === null || typeof value !== 'object') return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [copy(key), copy(inner)]))
  }
  const result = copy(data)
  return matches ? result : data
}
