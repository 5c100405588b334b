// Loaded before DSH in a trial. It names the code behind faults that DSH reports badly or not at all.
const { writeFileSync, rmSync } = require('node:fs')
const { join } = require('node:path')
const { inspect } = require('node:util')
const { Worker, isMainThread, workerData } = require('node:worker_threads')

const NOTES = join(process.env.REINS_TRIAL ?? '', 'notes')
const BEAT_MS = 500
const STALL_BEATS = 3
const SHORTEST_TIMER_MS = 100
const LONGEST_TIMER_MS = 6000
/** A repeating timer is waited for this many times, as far as that fits in this long. */
const [TICKS, TICKS_MS] = [3, 3000]
const WRITES = ['writeFile', 'appendFile', 'truncate', 'rename', 'copyFile', 'cp', 'mkdir', 'rm', 'unlink', 'chmod']
const PLUGIN = /profiles.web.node_modules.(?!dsh-reins[\\/])/

/** @param {string} name @param {unknown} text */
const note = (name, text) => writeFileSync(join(NOTES, name), String(text))

/** The file of each frame. DSH sets many timers, and the text of a stack is slow to make. @returns {string[]} */
function callers() {
  const usual = Error.prepareStackTrace
  Error.prepareStackTrace = (_error, sites) => sites.map((site) => site.getScriptNameOrSourceURL() ?? '')
  const { stack } = new Error()
  Error.prepareStackTrace = usual
  return Array.isArray(stack) ? stack : String(stack).split('\n').slice(1) // V8 gives text while it is making another.
}

/** The trial stays for work that a plugin put off, since that is where late crashes come from. */
function watchLaterWork() {
  /** @type {{any: boolean, timers: Map<object, number>}} */
  const work = { any: false, timers: new Map() }
  Reflect.set(globalThis, Symbol.for('reins.work'), work)
  /** @param {object} owner @param {string} name @param {(args: any[]) => number} [waitFor] */
  function watch(owner, name, waitFor) {
    /** @param {object} made @param {unknown[]} args */
    function seen(made, args) {
      const wait = waitFor?.(args) ?? 0
      const timed = wait > SHORTEST_TIMER_MS && wait <= LONGEST_TIMER_MS
      const frames = timed || !work.any ? callers().slice(3) : []
      work.any ||= frames.some((frame) => PLUGIN.test(frame))
      if (timed && PLUGIN.test(frames[0] ?? '')) work.timers.set(made, Date.now() + wait)
      return made
    }
    /** @type {ProxyHandler<Function>} */
    const handler = {
      apply: (target, self, args) => seen(Reflect.apply(target, self, args), args),
      construct: (target, args, kind) => seen(Reflect.construct(target, args, kind), args),
    }
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler))
  }
  const promised = require('node:timers/promises')
  for (const owner of [globalThis, require('node:timers')]) {
    watch(owner, 'setTimeout', ([, ms]) => ms)
    watch(owner, 'setInterval', ([, ms]) => Math.max(ms, Math.min(ms * TICKS, TICKS_MS)))
  }
  watch(promised, 'setTimeout', ([ms]) => ms)
  watch(promised, 'setInterval')
  watch(promised.scheduler, 'wait', ([ms]) => ms)
  watch(AbortSignal, 'timeout')
  watch(require('node:child_process').ChildProcess.prototype, 'spawn')
  watch(require('node:worker_threads'), 'Worker')
  // What it writes may spoil the next start, which is then worth trying.
  const fs = require('node:fs')
  for (const name of WRITES) {
    watch(fs, name)
    watch(fs, `${name}Sync`)
    watch(fs.promises, name)
  }
  watch(fs, 'createWriteStream')
  watch(process, 'dlopen')
}

function watchEndings() {
  let ending = false
  /** @param {string} call */
  function end(call) {
    if (!ending) note('exit', new Error(call).stack?.replace('Error: ', ''))
    ending = true
  }
  const [exit, abort, kill] = [process.exit.bind(process), process.abort.bind(process), process.kill.bind(process)]
  process.exit = (code) => {
    end(`process.exit(${code ?? ''})`)
    return exit(code)
  }
  process.abort = () => {
    end('process.abort()')
    return abort()
  }
  process.kill = (pid, signal) => {
    if (pid === process.pid && signal !== 0) end(`process.kill(process.pid, ${signal ?? 'SIGTERM'})`)
    return kill(pid, signal)
  }
  process.once('uncaughtExceptionMonitor', (error) => note('crash', inspect(error)))
  process.on('unhandledRejection', (error) => note('rejection', inspect(error)))
}

function watchMainThread() {
  delete process.env.NODE_OPTIONS
  Error.stackTraceLimit = 30
  const beats = new Int32Array(new SharedArrayBuffer(4))
  setInterval(() => Atomics.add(beats, 0, 1), BEAT_MS / 2).unref()
  new Worker(__filename, { workerData: { beats } }).on('error', () => {}).unref()
  watchEndings()
  watchLaterWork()
  require('node:module').syncBuiltinESMExports()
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
