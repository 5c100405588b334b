/** The plugins' part of the Reins page: what was set aside, each plugin's health, and the snapshots. */
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Badge, CopyButton, Empty, Section, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { addSection } from '../kit/sections.js'
import { formatTime, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { ReactNode } from 'react' */
/** @import { Dsh } from '../types.js' */
/** @import { Overview, Plugin, SetAside, Snapshot } from './types.js' */

const TONES = /** @type {const} */ ({ ok: 'ok', partial: 'warn', unchecked: 'plain', failed: 'fail', off: 'plain' })
const SNAPSHOTS_SHOWN = 3
/** The command line changes these things too, and tells no running DSH. */
const REFRESH_MS = 10_000

/** @param {{head: ReactNode[], lines: (string | null)[], command: string | null, label: string}} props */
const Entry = ({ head, lines, command, label }) =>
  h(
    'li',
    { className: 'reins-plugin' },
    h(
      'div',
      null,
      h('div', { className: 'reins-row' }, ...head),
      ...lines.map((line) => line && h('div', { className: 'reins-muted' }, line)),
    ),
    command && h('span', { title: command }, h(CopyButton, { text: command, label })),
  )

/** @param {ReactNode[]} entries */
const list = (entries) => h('ul', { className: 'reins-list' }, ...entries)

/** @param {Plugin} props */
function PluginEntry({ name, version, health, detail, checked, isolated, command }) {
  const t = useWords(WORDS)
  const head = [
    h('span', null, name),
    h('span', { className: 'reins-muted' }, version),
    h(Badge, { tone: TONES[health] }, t(health)),
    isolated && h(Badge, { tone: 'info', title: t('isolatedWhy') }, t('isolated')),
  ]
  const lines = [t(detail), checked ? t('checked', { time: formatTime(checked) }) : null]
  return h(Entry, { head, lines, command, label: t('copyCheck') })
}

/** @param {SetAside} props */
function AsideEntry({ name, file, time, cause, command }) {
  const t = useWords(WORDS)
  const head = [h('span', null, name), h(Badge, { tone: 'warn' }, t('aside'))]
  const when = t(file ? 'asideRow' : 'asideAt', { file: file ?? '', time: formatTime(time) })
  return h(Entry, { head, lines: [t(cause), when], command, label: t('copyRestore') })
}

/** @param {Snapshot} props */
function SnapshotEntry({ id, time, about, good, plugins, command }) {
  const t = useWords(WORDS)
  const head = [h('span', null, `#${id}`), h(good ? Badge : 'span', good ? { tone: 'ok' } : null, t(about))]
  const lines = [`${formatTime(time)} · ${plugins.join(', ') || t('noPlugins')}`]
  return h(Entry, { head, lines, command, label: t('copyRollback') })
}

/** @param {{snapshots: Snapshot[]}} props */
function Snapshots({ snapshots }) {
  const t = useWords(WORDS)
  const [all, setAll] = React.useState(false)
  const lastGood = snapshots.find((each) => each.good)
  const few = snapshots.filter((each, at) => at < SNAPSHOTS_SHOWN || each === lastGood)
  const label = all ? t('showFewer') : t('showAll', { count: snapshots.length })
  const more = h(Button, { size: 'sm', 'aria-expanded': all, onClick: () => setAll(!all) }, label)
  const entries = (all ? snapshots : few).map((each) => h(SnapshotEntry, each))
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
  const icon = h(Icon, { name: 'Refresh', size: 14 })
  /** @param {Overview} overview */
  function draw({ aside, plugins }) {
    const entries = [...aside.map((each) => h(AsideEntry, each)), ...plugins.map((each) => h(PluginEntry, each))]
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
export const attach = (ctx) => addSection(ctx, { id: 'plugins', order: 20, Component: Plugins })
