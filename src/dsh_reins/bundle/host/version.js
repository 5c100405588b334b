/** Which DSH has loaded us. */

/** @import { Words } from './types.js' */

const ABOUT = '@deepseek-ai/dsh-session/package.json'

/** Empty where DSH does not say. Reins then runs, since switching itself off would widen access. @type {string} */
const version = await import(ABOUT, { with: { type: 'json' } }).then(
  (about) => about.default.version,
  () => '',
)

/** What to tell the user of a DSH before 0.2, where Reins would lose tool results. @type {Words | undefined} */
export const tooOld = /^0\.[01]\./.test(version)
  ? {
      en: `Reins is off, and no call is reviewed: it needs DSH 0.2 or later, and this is ${version}. Upgrade DSH, or run \`reins up\` to use the embedded one.`,
      zh: `Reins 已停用，不会审查任何调用：它需要 DSH 0.2 或更高版本，当前是 ${version}。请升级 DSH，或运行 \`reins up\` 使用内置版本。`,
    }
  : undefined
