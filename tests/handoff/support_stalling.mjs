/** Holds up, inside DSH, the making of a session's successor, for as long as a file named after that session exists. */
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export function apply(ctx, { folder }) {
  ctx.on('agent/created', async ({ agent }) => {
    const order = join(folder, `${agent.session.header.parentSession}.slow`)
    if (existsSync(order)) writeFileSync(`${order}.reached`, '')
    while (existsSync(order)) await sleep(20)
  })
}
