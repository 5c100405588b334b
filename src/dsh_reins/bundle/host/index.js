/**
 * The bundle's host half. It declares no `inject`: a plugin that waits for a service lets the agent run without it.
 * The gate goes up first and at once; a seam that fails turns off only itself.
 */
import { readdirSync } from 'node:fs'
import { withHome } from './commands.js'
import { attachGate } from './gate.js'
import { messageOf } from './peer.js'
import { HOME, localeLanguage, Reins } from './reins.js'
import { missingPieces } from './support.js'
import { tooOld } from './version.js'

/** @import { Dsh } from './types.js' */

export const name = 'reins'

const SEAMS = new URL('seams/', import.meta.url)

/** @param {Dsh} ctx */
export async function apply(ctx) {
  // `reins up` sets this for DSH alone.
  if (/reins[\\/]compiled$/.test(process.env.NODE_COMPILE_CACHE ?? '')) delete process.env.NODE_COMPILE_CACHE
  if (tooOld) return console.error(`reins: ${withHome(tooOld, HOME)[localeLanguage()]}`)
  const reins = new Reins(ctx)
  ctx.effect(() => () => reins.bridge.close())
  attachGate(ctx, reins)
  reins.handle(ctx, 'page.tell', ({ text, level }) => reins.tell(text, level))
  reins.handle(ctx, 'page.publish', ({ topic, data }) => reins.publish(topic, data))

  /** @type {string[]} */
  const attached = []
  /** @type {Record<string, string>} */
  const failed = {}
  const faults = () => ({ ...failed, ...missingPieces(ctx) })
  reins.handle(ctx, 'seams.list', () => ({ profile: reins.profile, attached, faults: faults() }))
  /** @param {string} part @param {string} why */
  const tellOff = (part, why) =>
    reins.tell({ en: `Reins runs without its ${part} part: ${why}`, zh: `Reins 的 ${part} 部分已停用：${why}` }, 'warn')
  // By the first request, every service that is coming has come.
  const stopWaiting = ctx.on('agent/request', (/** @type {Dsh[]} */ ...args) => {
    stopWaiting()
    for (const [part, why] of Object.entries(missingPieces(ctx))) tellOff(part, why)
    return args.at(-1)()
  })

  /** @param {string} file */
  async function attach(file) {
    const seam = file.replace(/\.js$/, '')
    try {
      await (await import(new URL(file, SEAMS).href)).attach(ctx, reins)
      attached.push(seam)
    } catch (error) {
      failed[seam] = messageOf(error)
      tellOff(seam, failed[seam])
    }
  }
  await Promise.all(
    readdirSync(SEAMS)
      .filter((file) => file.endsWith('.js'))
      .map(attach),
  )
}
