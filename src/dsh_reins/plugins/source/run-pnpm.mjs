// The only row of a DSH that stands in for Node, to run pnpm on a machine that has neither.
import { pathToFileURL } from 'node:url'

export async function apply() {
  const [script, ...args] = JSON.parse(process.env.REINS_PNPM ?? '')
  process.argv = [process.execPath, script, ...args]
  await import(pathToFileURL(script).href)
}
