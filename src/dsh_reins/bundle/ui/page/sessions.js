/** The recent sessions: each one's state, what it used and what it left behind. */
import { openChanges } from '../checkpoints/open.js'
import { Button, h, React } from '../kit/dsh.js'
import { Badge, Section, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { formatTime, language, translator, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Session } from './types.js' */

const FIRST_ROWS = 8
const POLL_MS = 5000
/** @type {Partial<Record<Session['state'], 'ok' | 'warn' | 'fail' | 'info'>>} */
const TONES = {
  working: 'info',
  retrying: 'warn',
  waiting: 'warn',
  paused: 'warn',
  error: 'fail',
  interrupted: 'fail',
  finished: 'ok',
}

/** @param {number} seconds */
function duration(seconds) {
  const t = translator(WORDS)
  const minutes = Math.floor(seconds / 60)
  if (minutes >= 60) return t('hours', { n: Math.floor(minutes / 60), m: minutes % 60 })
  return minutes ? t('minutes', { n: minutes }) : t('seconds', { n: Math.round(seconds) })
}

/** @param {{ctx: Dsh, row: Session}} props */
function Row({ ctx, row }) {
  const t = useWords(WORDS)
  const folder = row.folder.split(/[\\/]/).at(-1)
  const title = row.title || folder || row.session
  const facts = [
    folder,
    row.seconds !== null && duration(row.seconds),
    row.tokens !== null && t('tokens', { n: row.tokens.toLocaleString(language(), { notation: 'compact' }) }),
    row.refusals > 0 && t('refusals', { n: row.refusals }),
    row.servers.length > 0 && t('servers', { ports: row.servers.join(', ') }),
  ]
  /** @param {string} label @param {() => unknown} onClick */
  const link = (label, onClick) => h('button', { type: 'button', className: 'reins-link', onClick }, label)
  const open = () => ctx.get('uiWorkspace').openSession(row.session)
  const undo = () => openChanges(ctx, row.session).catch(console.error)
  return h(
    'li',
    { 'data-session': row.session },
    h(
      'div',
      { className: 'reins-row' },
      h('span', { className: 'reins-grow reins-title' }, link(title, open)),
      row.state !== 'unknown' && h(Badge, { tone: TONES[row.state] }, t(row.state)),
    ),
    h(
      'div',
      { className: 'reins-row reins-muted' },
      h('span', null, facts.filter(Boolean).join(' · ')),
      h('span', { className: 'reins-grow' }, row.files_changed > 0 && link(t('files', { n: row.files_changed }), undo)),
      h('span', null, formatTime(row.time * 1000)),
    ),
  )
}

/** @param {{ctx: Dsh}} props */
export function Sessions({ ctx }) {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Session[]>>} */
  const query = useQuery('unattended.sessions', {}, { on: ['attention'], everyMs: POLL_MS })
  const [shown, setShown] = React.useState(FIRST_ROWS)
  const hidden = (query.data?.length ?? 0) - shown
  const more =
    hidden > 0 && h(Button, { size: 'sm', onClick: () => setShown(Infinity) }, t('allSessions', { n: hidden }))
  /** @param {Session[]} rows */
  function draw(rows) {
    if (rows.length === 0) return h('div', { className: 'reins-muted' }, t('noSessions'))
    const drawn = rows.slice(0, shown).map((row) => h(Row, { key: row.session, ctx, row }))
    return h('ul', { className: 'reins-list' }, drawn)
  }
  return h(Section, { title: t('sessions'), actions: more }, whenLoaded(query, draw))
}
