/** One changed file, which opens to its diff. */
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Badge, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { ChangedFile, Diff } from './types.js' */

const TONES = /** @type {const} */ ({ created: 'ok', modified: 'info', deleted: 'fail' })

/** @param {Diff['lines'][number]} line @param {number} key */
const drawLine = ([sign, old, next, text], key) =>
  h(
    'div',
    { key, className: 'reins-diff-line', 'data-sign': sign },
    h('span', { className: 'reins-diff-number' }, old),
    h('span', { className: 'reins-diff-number' }, next),
    h('span', { className: 'reins-diff-sign' }, sign),
    h('span', { className: 'reins-diff-text' }, text),
  )

/** @param {{file: ChangedFile}} props */
function FileDiff({ file: { first, last } }) {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Diff>>} */
  const query = useQuery('checkpoints.diff', { first, last })
  return whenLoaded(query, ({ lines, notes }) =>
    h(
      React.Fragment,
      null,
      lines.length > 0 && h('div', { className: 'reins-diff', tabIndex: 0 }, lines.map(drawLine)),
      ...notes.map((words) => h('div', { className: 'reins-muted' }, t(words))),
      lines.length + notes.length === 0 && h('div', { className: 'reins-muted' }, t('empty')),
    ),
  )
}

/** @param {{file: ChangedFile, undo?: () => void}} props */
export function File({ file, undo }) {
  const t = useWords(WORDS)
  const [open, setOpen] = React.useState(false)
  const { path, kind, type, by, lost, undone, restorable } = file
  const body = () =>
    type === 'repository' ? h('div', { className: 'reins-muted' }, t('repository')) : h(FileDiff, { file })
  return h(
    'div',
    { className: 'reins-changed', 'data-undone': undone },
    h(
      'div',
      { className: 'reins-row' },
      h(
        'button',
        { type: 'button', className: 'reins-changed-name', 'aria-expanded': open, onClick: () => setOpen(!open) },
        h(Icon, { name: open ? 'ChevronDown' : 'ChevronRight', size: 12 }),
        h('span', { className: 'reins-path' }, type === 'folder' ? `${path}/` : path),
      ),
      by !== 'call' && h(Badge, { tone: by === 'unknown' ? 'warn' : 'plain' }, t(by)),
      lost && !undone && h(Badge, { tone: 'warn' }, t('lost')),
      !restorable && h(Badge, { tone: 'warn' }, t('notKept')),
      h(Badge, { tone: undone ? 'plain' : TONES[kind] }, t(kind)),
      undo &&
        h(Button, { size: 'sm', 'aria-label': t('undoFile', { path }), disabled: undone, onClick: undo }, t('undo')),
    ),
    open && body(),
  )
}
