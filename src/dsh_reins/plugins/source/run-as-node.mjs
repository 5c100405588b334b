// The only row of a DSH that stands in for Node. It runs the script that follows `--`, such as pnpm.
import { ChildProcess } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

/** DSH's executable puts its own path for `node` in a command, and would then take the script for one of its options. */
function keepNodeInCommands() {
  /** @type {Function} */
  const spawn = Reflect.get(ChildProcess.prototype, 'spawn')
  /** @param {string} word */
  const restored = (word) =>
    word.replace(/^"?/, '').startsWith(process.execPath) ? word.replace(process.execPath, 'node') : word
  /** @this {unknown} @param {{file: string, args: string[]}} options */
  function spawnNode(options) {
    return spawn.call(this, { ...options, file: restored(options.file), args: options.args.map(restored) })
  }
  Reflect.set(ChildProcess.prototype, 'spawn', spawnNode)
}

export async function apply() {
  const [named = '', ...args] = process.argv.slice(process.argv.indexOf('--') + 1)
  const script = realpathSync(named)
  process.argv = [process.execPath, script, ...args]
  keepNodeInCommands()
  await import(pathToFileURL(script).href)
}
