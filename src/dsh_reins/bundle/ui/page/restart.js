/**
 * Reloads a page that has outlived its DSH. Left alone, it swaps every plugin in place when the embedded DSH comes
 * back, and ends up blank.
 */
import { onEvent } from '../kit/rpc.js'

/** @type {string | undefined} */
let first

async function check() {
  const response = await fetch(new URL('api/reins/started', document.baseURI))
  if (!response.ok) return
  const start = await response.text()
  first ??= start
  if (start !== first) location.reload()
}

/** The swap takes plugins' listeners away, so this one lasts as long as the page. */
export function reloadAfterRestart() {
  const listener = () => void check().catch(console.warn)
  if (!first) onEvent('connected', listener)
  listener()
}
