/** An aside's name with its menu: rename, archive, promote. */
import { h, Icon, Input, primitive, React } from '../kit/dsh.js'
import { call } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { composing, IconButton } from './controls.js'
import { show } from './state.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Aside } from './state.js' */
/** @typedef {{ctx: Dsh, session: string, run: (work: () => Promise<unknown>) => void}} Manager */

const Menu = primitive('Menu', ({ open, anchor, items, onSelect }) => {
  const item = (/** @type {Dsh} */ { id, label }) => h('button', { type: 'button', onClick: () => onSelect(id) }, label)
  return h('span', null, anchor, ...(open ? items.map(item) : []))
})

/** @param {{title: string, done: (title?: string) => void}} props */
function NameField({ title, done }) {
  const t = useWords(WORDS)
  /** @param {import('react').KeyboardEvent<HTMLInputElement>} event */
  function onKeyDown(event) {
    if (composing(event) || !['Enter', 'Escape'].includes(event.key)) return
    event.preventDefault()
    event.stopPropagation()
    if (event.key === 'Escape') event.currentTarget.value = title
    event.currentTarget.blur()
  }
  return h(
    'div',
    { className: 'reins-aside-name' },
    h(Input, {
      autoFocus: true,
      defaultValue: title,
      'aria-label': t('name'),
      onKeyDown,
      onFocus: (/** @type {Dsh} */ event) => event.target.select(),
      onBlur: (/** @type {Dsh} */ event) => done(event.target.value.trim()),
    }),
  )
}

/** Draws `children` as the name, except while it is being changed. @param {{manager: Manager, aside: Aside, children?: import('react').ReactNode}} props */
export function Managed({ manager: { ctx, session, run }, aside: { id: aside, title, archived }, children }) {
  const t = useWords(WORDS)
  const [mode, setMode] = React.useState(/** @type {'shut' | 'menu' | 'rename'} */ ('shut'))
  const holder = React.useRef(/** @type {HTMLElement | null} */ (null))

  async function archive() {
    await call('aside.archive', { aside, archived: !archived })
    if (!archived) show(session)
  }
  async function promote() {
    const promoted = await call('aside.promote', { aside })
    show(session)
    ctx.get('uiWorkspace').openSession(promoted)
  }
  /** @param {string} [text] */
  function renamed(text) {
    setMode('shut')
    requestAnimationFrame(
      () => document.activeElement === document.body && holder.current?.querySelector('button')?.focus(),
    )
    if (text && text !== title) run(() => call('aside.rename', { aside, text }))
  }
  /** @param {string} id */
  function onSelect(id) {
    setMode('shut')
    // The menu hands the focus back to its button as it closes.
    if (id === 'rename') setTimeout(setMode, 0, 'rename')
    else run(id === 'promote' ? promote : archive)
  }

  /** @param {keyof WORDS} id @param {string} icon */
  const item = (id, icon) => ({ id, label: t(id), icon: h(Icon, { name: icon }) })
  const open = mode === 'menu'
  return h(
    React.Fragment,
    null,
    mode === 'rename' ? h(NameField, { title, done: renamed }) : children,
    h(
      'span',
      { ref: holder, className: 'reins-aside-menu' },
      h(Menu, {
        open,
        portal: true,
        dense: true,
        align: 'end',
        items: [
          item('rename', 'Edit'),
          archived ? item('unarchive', 'Unarchive') : item('archive', 'Archive'),
          item('promote', 'Branch'),
        ],
        onSelect,
        onClose: () => setMode((now) => (now === 'menu' ? 'shut' : now)),
        anchor: h(IconButton, {
          icon: 'Ellipsis',
          label: t('actions'),
          'aria-haspopup': 'menu',
          'aria-expanded': open,
          onClick: () => setMode(open ? 'shut' : 'menu'),
        }),
      }),
    ),
  )
}
