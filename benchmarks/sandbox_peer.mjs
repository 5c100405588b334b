// For each line of input, runs it under @anthropic-ai/sandbox-runtime and bare, and prints the two times.
// The arguments are the package's entry file, then the paths to hide.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const { SandboxManager } = await import(pathToFileURL(process.argv[2]).href)
await SandboxManager.initialize({
  network: { allowedDomains: ['registry.npmjs.org'], deniedDomains: [] },
  filesystem: { denyRead: process.argv.slice(3), allowWrite: ['.'], denyWrite: [] },
})

/** @param {() => Promise<string> | string} command */
async function timed(command) {
  const start = performance.now()
  const [status] = await once(spawn('bash', ['-c', await command()], { stdio: 'ignore' }), 'exit')
  if (status) throw new Error(`exit status ${status}`)
  return performance.now() - start
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(await timed(() => SandboxManager.wrapWithSandbox(line)), await timed(() => line))
}
await SandboxManager.reset()
