/** In the main conversation: the button beside selected text, and the marks on text that was asked about. */
import { h, Icon, React } from '../kit/dsh.js'
import { useWords } from '../kit/words.js'
import { GLYPH } from './controls.js'
import { conversationOf, rangeOf, selected } from './quotes.js'
import { chatOf, draft } from './state.js'
import { WORDS } from './words.js'

/** @import { Open } from './controls.js' */
/** @import { Aside } from './state.js' */

const { createPortal } = window.__reinsRequire('react-dom')
const HIGHLIGHT = 'reins-aside'
const REPAINT_MS = 200

/**
 * Highlights paint over DSH's text without changing its elements. A click on one reopens its aside.
 * @param {string} session @param {Aside[] | undefined} asides @param {Open} open
 */
export function useMarks(session, asides, open) {
  React.useEffect(() => {
    const quoted = asides?.filter((aside) => aside.quote && aside.parent === session && !aside.archived) ?? []
    const conversation = conversationOf(session)
    if (!conversation || quoted.length === 0 || !CSS.highlights) return
    /** @type {{aside: Aside, range: Range}[]} */
    let marks = []
    let timer = 0
    const paint = () => {
      timer = 0
      marks = quoted.flatMap((aside) => {
        const range = rangeOf(conversation, aside)
        return range ? [{ aside, range }] : []
      })
      CSS.highlights.set(HIGHLIGHT, new Highlight(...marks.map(({ range }) => range)))
    }
    /** @param {Event} event */
    function onClick(event) {
      const { clientX: x, clientY: y, target } = /** @type {MouseEvent} */ (event)
      if (!getSelection()?.isCollapsed || /** @type {Element} */ (target).closest('a, button')) return
      const under = (/** @type {DOMRect} */ box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom
      const hit = marks.findLast(
        ({ range }) => range.intersectsNode(/** @type {Node} */ (target)) && [...range.getClientRects()].some(under),
      )
      if (hit) open(session, chatOf(session, hit.aside))
    }
    const observer = new MutationObserver(() => {
      timer ||= window.setTimeout(paint, REPAINT_MS)
    })
    observer.observe(conversation, { childList: true, characterData: true, subtree: true })
    conversation.addEventListener('click', onClick)
    paint()
    return () => {
      clearTimeout(timer)
      observer.disconnect()
      conversation.removeEventListener('click', onClick)
      CSS.highlights.delete(HIGHLIGHT)
    }
  }, [session, asides, open])
}

/** @param {{session: string, open: Open}} props */
export function SelectionButton({ session, open }) {
  const t = useWords(WORDS)
  const [found, setFound] = React.useState(/** @type {ReturnType<typeof selected>} */ (undefined))
  React.useEffect(() => {
    let dragging = false
    /** @param {Event} event */
    function update({ type, target }) {
      if (target instanceof Element && target.closest('.reins-aside-pill')) return
      if (type.startsWith('pointer')) dragging = type === 'pointerdown'
      setFound(dragging ? undefined : selected(session))
    }
    const control = new AbortController()
    for (const type of ['selectionchange', 'pointerdown', 'pointerup', 'pointercancel', 'scroll']) {
      document.addEventListener(type, update, { capture: true, passive: true, signal: control.signal })
    }
    return () => control.abort()
  }, [session])
  if (!found) return null

  const { top, bottom, left, width } = found.range.getBoundingClientRect()
  const style = {
    top: top > 120 ? top - 38 : bottom + 8,
    left: Math.min(Math.max(left + width / 2, 64), innerWidth - 64),
  }
  const onClick = () => {
    getSelection()?.removeAllRanges()
    document.dispatchEvent(new Event('selectionchange')) // At once, or a reply's next token would bring it back.
    open(session, draft(session, found.about))
  }
  const keepSelection = (/** @type {import('react').MouseEvent} */ event) => event.preventDefault()
  const props = {
    type: /** @type {const} */ ('button'),
    className: 'reins-aside-pill',
    style,
    onClick,
    onMouseDown: keepSelection,
  }
  return createPortal(h('button', props, h(Icon, { name: GLYPH, size: 14 }), t('ask')), document.body)
}
