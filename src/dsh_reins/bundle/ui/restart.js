/**
 * Reloads a page that has outlived its DSH. DSH would swap in place every module whose file has a new time, and the
 * embedded DSH's files have a new time at each start. Swapping DSH's own core leaves the page white.
 */

/** @import { Dsh } from './types.js' */

const CORE = /^(@deepseek-ai\/|dsh-reins$)/
const RETRY_MS = 300
const TRIES = 200
/** The route does not exist until Reins has loaded. */
const NOT_FOUND = 404

/** If the new DSH has no Reins, or does not know this browser, the reload shows what it has instead. @param {number} tries */
async function reloadWhenReady(tries) {
  const isReady = await fetch(new URL('api/reins/ready', document.baseURI))
    .then((response) => (response.ok ? response.json() : response.status !== NOT_FOUND || tries <= 0))
    .catch(() => false)
  if (isReady) location.reload()
  else setTimeout(reloadWhenReady, RETRY_MS, tries - 1)
}

/** @param {Dsh} ctx */
export function reloadAfterRestart(ctx) {
  const { entries } = ctx.modules
  const { sync } = entries
  let isReloading = false
  /** @param {{id: string, rev: string}} next */
  const isReplaced = ({ id, rev }) => CORE.test(id) && (entries.revisions.get(id) ?? rev) !== rev
  ctx.effect(() => {
    entries.sync = async (/** @type {Dsh} */ graph) => {
      if (isReloading) return
      isReloading = graph.entries.some(isReplaced)
      return isReloading ? reloadWhenReady(TRIES) : sync.call(entries, graph)
    }
    return () => {
      entries.sync = sync
    }
  })
}
