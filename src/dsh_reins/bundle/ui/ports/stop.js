/** Stopping: Python's own words for what will end, the user's answer, and Python's report. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Plan, Stopped } from './types.js' */

export const REFRESH_MS = 2000

/** It is read again for as long as it shows. @param {{first: Stopped, force: () => void, dismiss: () => void}} props */
function Report({ first, force, dismiss }) {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Stopped>>} */
  const { data: now = first, error } = useQuery('ports.since', first.attempt, { on: ['ports'], everyMs: REFRESH_MS })
  if (error) return h(Failure, { error })
  return h(
    'div',
    { className: 'reins-ports-notice', role: 'status', 'data-tone': now.port_free ? 'ok' : 'warn' },
    h('span', { className: 'reins-grow' }, now.report.map((line) => t(line)).join(' ')),
    !now.process_ended && !now.owner && h(Button, { variant: 'outline', size: 'sm', onClick: force }, t('force')),
    h(Button, { size: 'sm', onClick: dismiss }, t('dismiss')),
  )
}

/** `ask` begins a stop; `shown` is the question, the report or the failure. */
export function useStop() {
  const t = useWords(WORDS)
  const [plan, setPlan] = React.useState(/** @type {Plan | undefined} */ (undefined))
  const [stopped, setStopped] = React.useState(/** @type {Stopped | undefined} */ (undefined))
  const { busy, error, run } = useAction()

  /** @param {number} port @param {number} pid */
  const ask = (port, pid, force = false) =>
    run(async () => {
      setStopped(undefined)
      setPlan(await call('ports.plan', { port, pid, force }))
    })

  /** @param {Plan} agreed */
  const go = ({ port, target, force, identity }) =>
    run(() =>
      call('ports.stop', { port, pid: target.pid, force, identity })
        .then(setStopped)
        .finally(() => setPlan(undefined)),
    )

  const cancel = () => busy || setPlan(undefined)
  const verb = plan?.force ? 'force' : /** @type {const} */ (`stop_${plan?.target.owner?.kind ?? 'process'}`)
  const question =
    plan &&
    h(
      Modal,
      {
        open: true,
        onClose: cancel,
        title: t('confirm', { port: plan.port }),
        closeLabel: t('close'),
        className: 'reins-ports-confirm',
        footer: h(
          React.Fragment,
          null,
          h(Button, { variant: 'outline', disabled: busy, onClick: cancel }, t('cancel')),
          h(Button, { variant: 'primary', disabled: busy, onClick: () => go(plan) }, t(busy ? 'stopping' : verb)),
        ),
      },
      // An indented line is a command.
      ...t(plan.question)
        .split('\n')
        .map((line) =>
          line.startsWith('  ') ? h('pre', { className: 'reins-code' }, line.trim()) : h('p', null, line),
        ),
    )
  const report =
    stopped &&
    h(Report, {
      first: stopped,
      force: () => ask(stopped.port, stopped.pid, true),
      dismiss: () => setStopped(undefined),
    })
  return { ask, shown: h(React.Fragment, null, question, report, h(Failure, { error })) }
}
