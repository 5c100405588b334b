/** The plugins' part of the Reins page: what was set aside, each plugin's health, and the snapshots. */
import { Button, fill, h, Icon, React } from '../kit/dsh.js'
import { Badge, Empty, Failure, Section, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { addSection } from '../kit/sections.js'
import { formatTime, useWords } from '../kit/words.js'
import { JobCards, useJobs } from './jobs.js'
import { RollbackDialog } from './rollback.js'
import { WORDS } from './words.js'

/** @import { ReactNode } from 'react' */
/** @import { Dsh } from '../types.js' */
/** @import { Job, Overview, Plugin, SetAside, Snapshot } from './types.js' */

const TONES = /** @type {const} */ ({ ok: 'ok', partial: 'warn', unchecked: 'plain', failed: 'fail', off: 'plain' })
const SNAPSHOTS_SHOWN = 3
/** The command line changes these things too, and tells no running DSH. */
const REFRESH_MS = 10_000

/** @param {{head: ReactNode[], lines: (string | null)[], buttons: ReactNode[]}} props */
const Entry = ({ head, lines, buttons }) =>
  h(
    'li',
    { className: 'reins-plugin' },
    h(
      'div',
      null,
      h('div', { className: 'reins-row' }, ...head),
      ...lines.map((line) => line && h('div', { className: 'reins-muted' }, line)),
    ),
    h('div', { className: 'reins-row reins-plugin-buttons' }, ...buttons),
  )

/** @param {{action: 'check' | 'restore' | 'set_aside' | 'remove', target: string, job?: Job}} props */
function JobButton({ action, target, job }) {
  const t = useWords(WORDS)
  const { busy, error, run } = useAction()
  const onClick = () => run(() => call('plugin_page.start', { action, target }))
  const button = h(Button, { variant: 'outline', size: 'sm', disabled: busy || Boolean(job), onClick }, t(action))
  return h(React.Fragment, null, h(Failure, { error }), button)
}

/** @param {ReactNode[]} entries */
const list = (entries) => h('ul', { className: 'reins-list' }, ...entries)

/** @param {Plugin & {job?: Job}} props */
function PluginEntry({ name, version, health, detail, checked, isolated, job }) {
  const t = useWords(WORDS)
  const head = [
    h('span', null, name),
    h('span', { className: 'reins-muted' }, version),
    h(Badge, { tone: TONES[health] }, t(job?.action === 'check' ? 'checking' : health)),
    isolated && h(Badge, { tone: 'info', title: t('isolatedWhy') }, t('isolated')),
  ]
  const lines = [t(job?.step ?? detail), checked ? t('checked', { time: formatTime(checked) }) : null]
  const buttons = [
    health === 'failed' && h(JobButton, { action: 'set_aside', target: name, job }),
    h(JobButton, { action: 'check', target: name, job }),
  ]
  return h(Entry, { head, lines, buttons })
}

/** @param {SetAside & {job?: Job}} props */
function AsideEntry({ name, file, time, cause, job }) {
  const t = useWords(WORDS)
  const head = [h('span', null, name), h(Badge, { tone: 'warn' }, t('aside'))]
  const when = t(file ? 'asideRow' : 'asideAt', { file: file ?? '', time: formatTime(time) })
  const buttons = [
    !file && h(JobButton, { action: 'remove', target: name, job }),
    h(JobButton, { action: 'restore', target: name, job }),
  ]
  return h(Entry, { head, lines: [t(cause), when], buttons })
}

/** @param {Snapshot} props */
function SnapshotEntry({ id, time, about, good, plugins }) {
  const t = useWords(WORDS)
  const [asking, setAsking] = React.useState(false)
  const head = [h('span', null, `#${id}`), h(good ? Badge : 'span', good ? { tone: 'ok' } : null, t(about))]
  const lines = [`${formatTime(time)} · ${plugins.join(', ') || t('noPlugins')}`]
  const buttons = [
    h(Button, { variant: 'outline', size: 'sm', onClick: () => setAsking(true) }, `${t('rollBack')}…`),
    asking && h(RollbackDialog, { id, onClose: () => setAsking(false) }),
  ]
  return h(Entry, { head, lines, buttons })
}

/** @param {{snapshots: Snapshot[]}} props */
function Snapshots({ snapshots }) {
  const t = useWords(WORDS)
  const [all, setAll] = React.useState(false)
  const lastGood = snapshots.find((each) => each.good)
  const few = snapshots.filter((each, at) => at < SNAPSHOTS_SHOWN || each === lastGood)
  const label = all ? t('showFewer') : t('showAll', { count: snapshots.length })
  const more = h(Button, { size: 'sm', 'aria-expanded': all, onClick: () => setAll(!all) }, label)
  const entries = (all ? snapshots : few).map((each) => h(SnapshotEntry, { key: each.id, ...each }))
  return h(
    Section,
    { title: t('snapshots'), actions: few.length < snapshots.length && more },
    entries.length ? list(entries) : h(Empty, null, t('noSnapshots')),
  )
}

function Plugins() {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Overview>>} */
  const query = useQuery('plugin_page.overview', {}, { on: ['plugins'], everyMs: REFRESH_MS })
  const running = useJobs().filter((job) => !job.result)
  /** @template {{name: string}} T @param {T} entry */
  const withJob = (entry) => ({ ...entry, job: running.find((job) => job.target === entry.name) })
  const icon = h(Icon, { name: 'Refresh', size: 14 })
  /** @param {Overview} overview */
  function draw({ aside, plugins }) {
    const entries = [
      ...aside.map((each) => h(AsideEntry, withJob(each))),
      ...plugins.map((each) => h(PluginEntry, withJob(each))),
    ]
    return entries.length ? list(entries) : h(Empty, null, t('none'))
  }
  return h(
    React.Fragment,
    null,
    h(
      Section,
      { title: t('plugins'), actions: h(Button, { size: 'sm', icon, onClick: query.reload }, t('refresh')) },
      whenLoaded(query, draw),
    ),
    query.data && h(Snapshots, { snapshots: query.data.snapshots }),
  )
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  addSection(ctx, { id: 'plugins', order: 20, Component: Plugins })
  fill(ctx, { name: 'shell.overlay', id: 'reins-plugin-jobs' }, JobCards)
}
