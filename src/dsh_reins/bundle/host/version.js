/** Which DSH has loaded us. */
import { readFileSync } from 'node:fs'
import { findPackageJSON } from 'node:module'

/** @import { Words } from './types.js' */

/** Empty where it cannot be read, as in the single-file build of 0.2. Reins then runs. @returns {string} */
function readVersion() {
  try {
    const about = findPackageJSON(import.meta.resolve('@deepseek-ai/dsh-session'))
    return JSON.parse(readFileSync(String(about), 'utf8')).version
  } catch {
    return ''
  }
}

const version = readVersion()

/** What to tell the user of a DSH before 0.2, where Reins would lose tool results. @type {Words | undefined} */
export const tooOld = /^0\.[01]\./.test(version)
  ? {
      en: `Reins is off, and no call is reviewed: it needs DSH 0.2 or later, and this is ${version}. Upgrade DSH, or run \`reins up\` to use the embedded one.`,
      zh: `Reins 已停用，不会审查任何调用：它需要 DSH 0.2 或更高版本，当前是 ${version}。请升级 DSH，或运行 \`reins up\` 使用内置版本。`,
    }
  : undefined
