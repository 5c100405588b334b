/** Every `reins` command in our own messages names a home that is not the default, as in printed_commands.py. */
import { userInfo } from 'node:os'
import { join } from 'node:path'

/** @import { Words } from './types.js' */

/** @param {string} home */
function isDefault(home) {
  try {
    return home === join(userInfo().homedir, '.dsh') // Whatever HOME this process was given.
  } catch {
    return false // A container's user may have no account.
  }
}

/** @param {string} path */
function quoted(path) {
  if (process.platform === 'win32') return `"${path}"`
  return /^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'"'"'`)}'`
}

/** @param {Words} words @param {string} home @returns {Words} */
export function withHome(words, home) {
  if (isDefault(home)) return words
  /** @param {string} text */
  const named = (text) => text.replace(/(?<=`)reins [a-z ]+(?=`)/g, (command) => `${command} --home ${quoted(home)}`)
  return { en: named(words.en), zh: named(words.zh) }
}
