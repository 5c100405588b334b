// Loaded before DSH in a trial. It names the code behind faults that DSH reports badly or not at all.
const { writeFileSync, rmSync } = require('node:fs')
const { join } = require('node:path')
const { inspect } = require('node:util')
const { Worker, isMainThread, workerData } = require('node:worker_threads')

const NOTES = join(process.env.REINS_TRIAL ?? '', 'notes')
const BEAT_MS = 500
const STALL_BEATS = 3
const LONGEST_TIMER_MS = 6000

/** @param {string} name @param {unknown} text */
const note = (name, text) => writeFileSync(join(NOTES, name), String(text))

function watchMainThread() {
  delete process.env.NODE_OPTIONS
  Error.stackTraceLimit = 30

  const exit = process.exit.bind(process)
  let exiting = false
  process.exit = (code) => {
    if (!exiting) note('exit', new Error(`process.exit(${code ?? ''})`).stack?.replace('Error: ', ''))
    exiting = true
    return exit(code)
  }
  process.once('uncaughtExceptionMonitor', (error) => note('crash', inspect(error)))
  process.on('unhandledRejection', (error) => note('rejection', inspect(error)))

  // The trial stays for work that a plugin put off at its start, since that is where late crashes come from.
  const schedule = setTimeout
  /** @type {Map<NodeJS.Timeout, number>} */
  const timers = new Map()
  Reflect.set(globalThis, Symbol.for('reins.timers'), timers)
  globalThis.setTimeout = new Proxy(schedule, {
    apply(target, self, args) {
      const timer = Reflect.apply(target, self, args)
      const caller = args[1] > BEAT_MS && args[1] <= LONGEST_TIMER_MS ? new Error().stack?.split('\n')[2] : ''
      if (/profiles.web.node_modules.(?!dsh-reins[\\/])/.test(caller ?? '')) timers.set(timer, Date.now() + args[1])
      return timer
    },
  })

  const beats = new Int32Array(new SharedArrayBuffer(4))
  setInterval(() => Atomics.add(beats, 0, 1), BEAT_MS / 2).unref()
  new Worker(__filename, { workerData: { beats } }).on('error', () => {}).unref()
}

/** A busy loop stops every timer and signal handler, so another thread has to ask where it is. @param {Int32Array} beats */
function watchForStall(beats) {
  let last = -1
  let missed = 0
  setInterval(() => {
    const now = Atomics.load(beats, 0)
    if (now !== last && missed >= STALL_BEATS) rmSync(join(NOTES, 'stall'), { force: true })
    missed = now === last ? missed + 1 : 0
    last = now
    if (missed && missed % STALL_BEATS === 0) noteStack()
  }, BEAT_MS)
}

function noteStack() {
  const session = new (require('node:inspector').Session)()
  const urls = new Map()
  session.connectToMainThread()
  session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url))
  session.once('Debugger.paused', ({ params }) => {
    const frames = params.callFrames.map(
      ({ functionName, location }) =>
        `    at ${functionName} (${urls.get(location.scriptId)}:${location.lineNumber + 1})`,
    )
    note('stall', frames.slice(0, 10).join('\n'))
    session.disconnect()
  })
  session.post('Debugger.enable')
  session.post('Debugger.pause')
}

if (isMainThread) watchMainThread()
else if (workerData?.beats && require.main === module) watchForStall(workerData.beats)
else if (workerData?.beats) delete require.cache[__filename] // Preloaded here too; it must run again as the entry.
