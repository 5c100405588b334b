/** DSH's market reads an index in a thread. The embedded DSH finds a thread's script by its path, but not by its URL. */
import { syncBuiltinESMExports } from 'node:module'
import { fileURLToPath } from 'node:url'
import threads from 'node:worker_threads'

/** @returns {() => void} The way back. */
export function startThreadsByPath() {
  const { Worker } = threads
  /** @param {unknown} script */
  const asPath = (script) => (script instanceof URL && script.protocol === 'file:' ? fileURLToPath(script) : script)
  /** @param {typeof Worker} kind */
  function use(kind) {
    Reflect.set(threads, 'Worker', kind)
    syncBuiltinESMExports()
  }
  use(
    new Proxy(Worker, {
      construct: (_, [script, ...rest], kind) => Reflect.construct(Worker, [asPath(script), ...rest], kind),
    }),
  )
  return () => use(Worker)
}
