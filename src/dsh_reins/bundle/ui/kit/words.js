/** English or Chinese, as DSH's own language setting says. */
import { React } from './dsh.js'

/** @import { Dsh, Table, Words } from '../types.js' */

/** @type {Dsh} */
let locale

/** @param {Dsh} ctx */
export function followLanguage(ctx) {
  locale = ctx.locale
}

/** @returns {'en' | 'zh'} */
export const language = () => (locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en')

/** @param {() => void} listener */
const subscribe = (listener) => locale.subscribe(listener)

/**
 * `t('key', {n: 3})` gives one of the table's messages; `t(words)` picks from a message that Python sent.
 * @template {Table} T
 * @param {T} table
 * @returns {(key: keyof T | Words, values?: Record<string, string | number>) => string}
 */
export const translator = (table) => (key, values) =>
  typeof key === 'object'
    ? key[language()]
    : table[key][language() === 'zh' ? 1 : 0].replace(/\{(\w+)\}/g, (whole, name) => String(values?.[name] ?? whole))

/** A translator that redraws its component when the language changes. @template {Table} T @param {T} table */
export function useWords(table) {
  React.useSyncExternalStore(subscribe, language)
  return translator(table)
}

/** @param {number} milliseconds since the epoch */
export const formatTime = (milliseconds) =>
  new Date(milliseconds).toLocaleString(language(), { dateStyle: 'short', timeStyle: 'medium' })
