/** A card for each plugin job: its progress, why it was refused, and the way to overrule or undo it. */
import { Button, h, React } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { RollbackDialog } from './rollback.js'
import { WORDS } from './words.js'

/** @import { Job, Result } from './types.js' */

const { createPortal } = window.__reinsRequire('react-dom')
/** DSH's install dialog, once it has left its first screen. */
const DIALOG = '[data-install-phase]:has([data-install-subject])'
/** @type {Record<string, 'installAnyway' | 'rollBackAnyway' | undefined>} */
const ANYWAY = { install: 'installAnyway', rollback: 'rollBackAnyway' }

/** @returns {Job[]} */
export const useJobs = () => /** @type {Job[]} */ (useQuery('plugin_page.jobs', {}, { on: ['plugin-jobs'] }).data) ?? []

/** @param {boolean} wanted */
function useInstallDialog(wanted) {
  const [dialog, setDialog] = React.useState(/** @type {Element | null} */ (null))
  React.useEffect(() => {
    if (!wanted) return setDialog(null)
    const look = () => setDialog(document.querySelector(DIALOG))
    const observer = new MutationObserver(look)
    observer.observe(document.body, { childList: true, subtree: true })
    look()
    return () => observer.disconnect()
  }, [wanted])
  return dialog
}

/** @param {string} label @param {() => unknown} onClick @param {object} [more] */
const button = (label, onClick, more) => h(Button, { variant: 'outline', size: 'sm', onClick, ...more }, label)

/** @param {{job: Job, dialog?: Element}} props */
function Running({ job, dialog }) {
  const t = useWords(WORDS)
  const cancel = () => call('plugin_page.cancel', { id: job.id }).catch(console.error)
  return h(
    'div',
    { className: 'reins-row' },
    h('span', { className: 'reins-grow reins-muted', role: 'status' }, job.step ? t(job.step) : t('starting')),
    job.cancellable && !dialog && button(t('cancel'), cancel),
  )
}

/** In DSH's dialog, its own Retry button repeats the install, so that the dialog follows it. @param {Job} job @param {Element} [dialog] */
async function overrule({ id }, dialog) {
  const retry = [...(dialog?.querySelectorAll('[class*="wizardActions"] button') ?? [])].at(-1)
  await call('plugin_page.overrule', { id, repeat: !retry })
  if (retry instanceof HTMLElement) retry.click()
}

/** @param {{job: Job, result: Result, dialog?: Element}} props */
function Ended({ job, result, dialog }) {
  const t = useWords(WORDS)
  const [asking, setAsking] = React.useState(false)
  const { busy, error, run } = useAction()
  const dismiss = () => call('plugin_page.dismiss', { id: job.id })
  const [undoing, setUndoing] = React.useState(false)
  const anyway = t(ANYWAY[job.action] ?? 'enableAnyway')
  const buttons = asking
    ? [
        button(t('back'), () => setAsking(false)),
        button(anyway, () => run(() => overrule(job, dialog)), { disabled: busy }),
      ]
    : [
        result.signature && button(`${anyway}…`, () => setAsking(true)),
        result.snapshot !== null && button(`${t('undo')}…`, () => setUndoing(true)),
        !dialog && button(t('close'), () => run(dismiss)),
      ]
  return h(
    React.Fragment,
    null,
    !dialog && h('p', { role: result.state === 'done' ? 'status' : 'alert' }, t(result.text)),
    result.remedy && h('p', { className: 'reins-muted' }, t(result.remedy)),
    result.details &&
      h('details', null, h('summary', null, t('details')), h('pre', { className: 'reins-code' }, result.details)),
    asking && h('p', { className: 'reins-plugin-risk', role: 'alert' }, t('risk')),
    undoing && h(RollbackDialog, { id: result.snapshot ?? 0, onClose: () => setUndoing(false) }),
    h(Failure, { error }),
    h('div', { className: 'reins-row reins-plugin-buttons' }, ...buttons),
  )
}

/** @param {{job: Job, dialog?: Element}} props */
function Card({ job, dialog }) {
  const t = useWords(WORDS)
  const title = t(`job_${job.action}`, { target: job.target })
  return h(
    'div',
    { className: 'reins-plugin-job', role: 'group', 'aria-label': title },
    !dialog && !job.result && h('strong', null, title),
    job.result ? h(Ended, { job, result: job.result, dialog }) : h(Running, { job, dialog }),
  )
}

/** An ending that was read in DSH's dialog goes when the user leaves that. @param {{job: Job, dialog: Element}} props */
function InDialog({ job, dialog }) {
  React.useEffect(
    () => () => {
      if (!dialog.matches(DIALOG) || !dialog.isConnected)
        void call('plugin_page.dismiss', { id: job.id }).catch(() => {})
    },
    [job.id, dialog],
  )
  const isSaidByDsh = job.result?.state === 'done' || job.result?.pnpm_output
  return isSaidByDsh ? null : createPortal(h(Card, { job, dialog }), dialog)
}

export function JobCards() {
  const jobs = useJobs().filter((job) => !job.background)
  const install = jobs.findLast((job) => job.action === 'install')
  const dialog = useInstallDialog(Boolean(install))
  const subject = dialog?.querySelector('[data-install-subject]')?.getAttribute('data-install-subject')
  const shown = dialog && subject?.trim() === install?.target ? install : undefined
  const cards = jobs.filter((job) => job !== shown).map((job) => h(Card, { key: job.id, job }))
  return h(
    React.Fragment,
    null,
    shown && dialog && h(InDialog, { key: shown.id, job: shown, dialog }),
    cards.length > 0 && h('div', { className: 'reins-plugin-jobs' }, cards),
  )
}
