/**
 * The bundle's host half. It declares no `inject`: a plugin that waits for a service lets the agent run without it.
 * The gate goes up first and at once; a seam that fails turns off only itself.
 */
import { readdirSync } from 'node:fs'
import { attachGate } from './gate.js'
import { messageOf } from './peer.js'
import { Reins } from './reins.js'

/** @import { Dsh } from './types.js' */

export const name = 'reins'

const SEAMS = new URL('seams/', import.meta.url)

/** @param {Dsh} ctx */
export async function apply(ctx) {
  const reins = new Reins(ctx)
  ctx.effect(() => () => reins.bridge.close())
  attachGate(ctx, reins)
  reins.bridge.on('down', (fault) => reins.tell(reins.wordsOf(fault), 'fail'))
  reins.handle(ctx, 'page.tell', ({ text, level }) => reins.tell(text, level))
  reins.handle(ctx, 'page.publish', ({ topic, data }) => reins.publish(topic, data))

  /** @type {{profile: string, attached: string[], faults: Record<string, string>}} */
  const seams = { profile: reins.profile, attached: [], faults: {} }
  reins.handle(ctx, 'seams.list', () => seams)
  /** @param {string} file */
  async function attach(file) {
    const seam = file.replace(/\.js$/, '')
    try {
      await (await import(new URL(file, SEAMS).href)).attach(ctx, reins)
      seams.attached.push(seam)
    } catch (error) {
      const why = messageOf(error)
      seams.faults[seam] = why
      reins.tell(
        { en: `Reins runs without its ${seam} part: ${why}`, zh: `Reins 的 ${seam} 部分已停用：${why}` },
        'warn',
      )
    }
  }
  await Promise.all(
    readdirSync(SEAMS)
      .filter((file) => file.endsWith('.js'))
      .map(attach),
  )
}
