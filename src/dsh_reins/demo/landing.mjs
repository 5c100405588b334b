/** Has a browser's first visit open the demo's session. DSH would open a blank one. */
import { existsSync, readFileSync } from 'node:fs'

/** @param {{on(event: string, listener: (rows: object[]) => void): void}} ctx @param {{file: string}} config */
export function apply(ctx, { file }) {
  ctx.on('webserver/index-inject', (rows) => {
    if (!existsSync(file)) return
    const chosen = JSON.stringify(readFileSync(file, 'utf8'))
    const text = `if (localStorage['reins.demo'] !== ${chosen})
      localStorage['dsh.sessions.current'] = localStorage['reins.demo'] = ${chosen}`
    rows.push({ kind: 'script', placement: 'head', text })
  })
}
