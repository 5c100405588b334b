/** Plugins: last-good snapshots, DSH's plugin manager, and changes that come any other way (dsh/host/plugins.py). */
import { watch } from 'node:fs'
import { reportGoodStart } from '../plugins/last-good.js'
import { guardManager } from '../plugins/manager.js'

/** @import { Dsh } from '../types.js' */
/** @import { Reins } from '../reins.js' */

/** What fetching a package and finding a browser need. The worker passes them on to a job, and keeps none. */
const FOR_JOBS =
  /^(npm_config_\w+|pnpm_\w+|NPM_TOKEN|NODE_AUTH_TOKEN|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|\w+_proxy|SSH_AUTH_SOCK|GIT_SSH\w*|GIT_CONFIG_\w+|CHROME_PATH)$/i
/** A trial should not compete with DSH's own start, or look at an install that is half done. */
const SETTLE_MS = 4000

/** @param {Dsh} ctx @param {Reins} reins */
function launch(ctx, reins) {
  const sources = ctx.get('launchEnvironment')
  const isTheUsers = (/** @type {string} */ name) => sources?.get(name)?.source !== 'project-env'
  const env = Object.entries(process.env).filter(([name]) => FOR_JOBS.test(name) && isTheUsers(name))
  const argv = 'pkg' in process ? [process.execPath] : [process.execPath, process.argv[1]]
  return { profile: reins.profile, argv: process.versions.electron ? [] : argv, env: Object.fromEntries(env) }
}

/** @param {Dsh} ctx @param {Reins} reins @param {string} folder */
function reportChanges(ctx, reins, folder) {
  const timer = setTimeout(() => reins.notify('plugins.changed', { profile: reins.profile }), SETTLE_MS).unref()
  const watcher = watch(folder, { persistent: false }, (_kind, file) => {
    if (file === 'package.json' || file === 'compatibility.json' || file === 'pnpm-lock.yaml') timer.refresh()
  }).on('error', () => {})
  reins.onWorker(ctx, () => timer.refresh())
  ctx.effect(() => () => {
    clearTimeout(timer)
    watcher.close()
  })
}

/** A page that has outlived its DSH asks here whether the new one can be loaded yet. @param {Dsh} ctx */
function serveReadiness(ctx) {
  let isReady = false
  ctx.get('appReady').onReady(() => {
    isReady = true
  })
  const fetch = async () => Response.json(isReady)
  ctx.connection.fetch?.register({ path: '/api/reins/ready', methods: ['GET'], requestBody: 'buffered', fetch })
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  const profile = ctx.get('profileContext')
  if (!profile || process.env.REINS_TRIAL) return
  reportGoodStart(ctx, reins)
  const announce = () => reins.notify('plugins.serving', { profile: reins.profile })
  ctx.effect(() => ctx.get('appReady').onReady(() => reins.onWorker(ctx, announce)))
  reins.handle(ctx, 'plugins.launch', () => launch(ctx, reins))
  ctx.inject(['pluginManager'], (/** @type {Dsh} */ scope) => guardManager(scope, reins))
  ctx.inject(['connection'], (/** @type {Dsh} */ scope) => {
    serveReadiness(scope)
    reportChanges(scope, reins, profile.dir)
  })
}
