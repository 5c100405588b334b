/** Starts each screen: every folder here with an `index.js` that exports `attach(ctx)`. One that fails harms no other. */
import { answerInPage } from './kit/commands.js'
import { listen, readState } from './kit/rpc.js'
import { followLanguage } from './kit/words.js'
import { reloadAfterRestart } from './restart.js'

/** @import { Dsh } from './types.js' */

const RETRY_MS = 2000

/** @param {Dsh} ctx @param {string} file */
function addStyle(ctx, file) {
  const link = Object.assign(document.createElement('link'), {
    rel: 'stylesheet',
    href: new URL(file, import.meta.url),
  })
  ctx.effect(() => {
    document.head.append(link)
    return () => link.remove()
  })
}

/** @param {Dsh} ctx @param {string} file */
async function addScreen(ctx, file) {
  try {
    const screen = await import(`./${file}`)
    await screen.attach(ctx)
  } catch (error) {
    console.error(`Reins screen ${file} is off:`, error)
  }
}

/** If DSH is away just now, the screens come when it is back. @param {Dsh} ctx */
async function addScreens(ctx) {
  try {
    const { files } = await readState()
    // The kit's styles go first, so that a screen can override them.
    const sheets = files.filter((file) => file.endsWith('.css'))
    for (const file of new Set(['kit/kit.css', ...sheets])) addStyle(ctx, file)
    const entries = files.filter((file) => /^[^/]+\/index\.js$/.test(file))
    await Promise.all(entries.map((file) => addScreen(ctx, file)))
  } catch (error) {
    console.warn('Reins screens wait for DSH:', error)
    await new Promise((resolve) =>
      ctx.effect(() => {
        const timer = setTimeout(resolve, RETRY_MS)
        return () => clearTimeout(timer)
      }),
    )
    await addScreens(ctx)
  }
}

/** Resolves when the screens are ready for commands. @param {Dsh} root */
export async function start(root) {
  root.inject(['modules'], reloadAfterRestart)
  await new Promise((resolve) =>
    root.inject(['slots', 'locale', 'sessions', 'connection'], (/** @type {Dsh} */ ctx) => {
      followLanguage(ctx)
      ctx.on('locale/change', () => void readState().catch(console.error))
      ctx.inject(['remote'], listen)
      resolve(addScreens(ctx))
    }),
  )
  await new Promise((resolve) => setTimeout(resolve)) // A screen's own `inject` runs just after its `attach`.
  return answerInPage
}
