/** Serves the browser half and carries its calls. Every route is behind DSH's own cookie and origin checks. */
import { on } from 'node:events'
import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { asKind, isTyped } from '../events.js'
import { ReinsError } from '../peer.js'
import { missingMethods } from '../support.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const UI = new URL('../../ui/', import.meta.url)
const PAGE_TIMEOUT_MS = 120_000
/** @type {Record<string, string>} */
const TYPES = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' }

/**
 * A session keeps the language of the browser that last spoke to it, whatever other browsers are open.
 * @param {Dsh} scope @param {Reins} reins @returns {(language: 'en' | 'zh') => void} For the browser that acts now.
 */
function followLanguages(scope, reins) {
  let reported = false
  const pass = () => {
    if (reported)
      reins.notify('reins.language', { language: reins.language, sessions: Object.fromEntries(reins.sessionLanguages) })
  }
  reins.onWorker(scope, pass)
  scope.on('session/event', (/** @type {Dsh} */ session, /** @type {Dsh} */ event) => {
    if (!reported || !asKind('inbox', event)?.inserted.some(isTyped)) return
    if (reins.sessionLanguages.get(session.id) === reins.language) return
    reins.sessionLanguages.set(session.id, reins.language)
    pass()
  })
  return (language) => {
    reported = true
    reins.language = language
    reins.publish('language', language)
    pass()
  }
}

/** @param {Dsh} scope @param {Reins} reins */
function serve(scope, reins) {
  /** @param {string} method @param {string} path @param {(request: Request) => Promise<Response>} fetch */
  const route = (method, path, fetch) =>
    scope.connection.fetch.register({ path: `/api/reins/${path}`, methods: [method], requestBody: 'buffered', fetch })

  const files = readdirSync(UI, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => extname(file) in TYPES)
  for (const file of files) {
    const headers = { 'content-type': `${TYPES[extname(file)]}; charset=utf-8`, 'cache-control': 'no-cache' }
    route('GET', `ui/${file}`, async () => new Response(await readFile(new URL(file, UI)), { headers }))
  }

  const useLanguage = followLanguages(scope, reins)
  route('POST', 'language', async (request) => {
    useLanguage(Object(await request.json()).language === 'zh' ? 'zh' : 'en')
    return Response.json({})
  })

  route('POST', 'state', async () => {
    const { fault } = reins.bridge
    return Response.json({ files, notices: reins.notices, fault: fault && reins.wordsOf(fault) })
  })

  route('POST', 'call', async (request) => {
    try {
      const { method, params } = Object(await request.json())
      const options = { signal: request.signal, timeoutMs: PAGE_TIMEOUT_MS }
      return Response.json({ result: await reins.request(`page:${method}`, params, options) })
    } catch (error) {
      return Response.json({
        error: { kind: error instanceof ReinsError ? error.kind : 'bundle', text: reins.wordsOf(error) },
      })
    }
  })
}

/** Events ride DSH's WebSocket: a held HTTP request for each tab would soon use up the browser's six. @param {Dsh} scope @param {Reins} reins */
async function push(scope, reins) {
  const { Remote, TypertRemoteService } = await import('@deepseek-ai/dsh-typert-protocol')
  class Events extends TypertRemoteService {
    /** @param {Dsh} ctx */
    constructor(ctx) {
      super(ctx, 'reins')
      const addInitializer = (/** @type {() => void} */ initialize) => initialize.call(this)
      Remote({ mode: 'stream' })(this.watch, { name: 'watch', addInitializer })
    }

    /** @param {AbortSignal} signal */
    async *watch(signal) {
      const events = on(reins.pages, 'event', { signal })
      yield { topic: 'connected', data: null }
      for await (const [event] of events) yield event
    }
  }
  scope.plugin(Events)
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  reins.bridge.on('up', () => reins.publish('worker'))
  reins.bridge.on('down', () => reins.publish('worker'))
  ctx.inject(['connection'], async (/** @type {Dsh} */ scope) => {
    if (!scope.connection.fetch) return void missingMethods.add('connection.fetch')
    serve(scope, reins)
    await push(scope, reins)
  })
}
