/** Tells Python, once, that this DSH has started and got through a turn, and with which files it started. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../reins.js'

/** @import { Dsh } from '../types.js' */
/** @import { Reins } from '../reins.js' */

const FILES = ['package.json', 'cordis.patch.yml', '../../cordis.patch.yml']
const ACTIVE = 2
/** A headless DSH exits with its turn, and the worker with it, so the turn's end waits this long at most. */
const WAIT_MS = 1500

/** @param {Dsh} ctx @param {Reins} reins */
export function reportGoodStart(ctx, reins) {
  const profile = ctx.get('profileContext')
  const began = Date.now() / 1000
  /** @param {string} path */
  const read = (path) => (existsSync(path) ? readFileSync(path, 'base64') : null)
  const files = Object.fromEntries(FILES.map((name) => [name, read(join(profile.dir, name))]))

  const forget = ctx.on('agent/turn-stopping', async () => {
    forget()
    const taken = attempt(() => {
      const rows = [...ctx.get('loader').entries()].filter((row) => row.fiber?.state !== ACTIVE && !row.disabled)
      const idle = Object.fromEntries(rows.map(({ options }) => [options.name, String(options.id)]))
      return reins.request('plugins.worked', { profile: profile.name, began, files, idle }, { timeoutMs: 600_000 })
    }).catch((error) => {
      const why = reins.wordsOf(error)
      reins.tell({ en: `No last-good snapshot was taken. ${why.en}`, zh: `未能保存“最近可用”快照。${why.zh}` }, 'warn')
    })
    await Promise.race([taken, sleep(WAIT_MS, undefined, { ref: false })])
  })
}
