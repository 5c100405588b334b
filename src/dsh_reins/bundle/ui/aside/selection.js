/** Keeps text selected in a reply that is still being written. Each new token replaces the nodes that hold it. */
import { React } from '../kit/dsh.js'

/** A place in a message, as a count of the characters before it. @typedef {{view: Element, row: string, offset: number}} Point */

const VIEW = '[data-conversation-session]'
const KEY = 'data-chat-flow-key'

/** @param {Node | null} node @param {number} offset @returns {Point | undefined} */
function pointAt(node, offset) {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest(`[${KEY}]`)
  const view = row?.closest(VIEW)
  if (!node || !row || !view) return
  const before = new Range()
  before.setStart(row, 0)
  before.setEnd(node, offset)
  return { view, row: row.getAttribute(KEY) ?? '', offset: before.toString().length }
}

/** The two ends of the selection, if both are in messages. @param {Selection} selection */
function endsOf({ anchorNode, anchorOffset, focusNode, focusOffset }) {
  const [anchor, focus] = [pointAt(anchorNode, anchorOffset), pointAt(focusNode, focusOffset)]
  return anchor && focus && [anchor, focus]
}

/** @param {Point} point @returns {[Node, number] | undefined} */
function nodeAt({ view, row, offset }) {
  const message = view.querySelector(`[${KEY}="${CSS.escape(row)}"]`)
  if (!message) return
  const walker = document.createTreeWalker(message, NodeFilter.SHOW_TEXT)
  let left = offset
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const size = node.textContent?.length ?? 0
    if (left <= size) return [node, left]
    left -= size
  }
}

export function useSteadySelection() {
  React.useEffect(() => {
    /** @type {Point[] | undefined} */
    let kept
    // It runs before the browser reports the selection that the change has spoilt.
    const observer = new MutationObserver(() => {
      const selection = getSelection()
      const now = selection && endsOf(selection)
      if (!kept || kept.every(({ row, offset }, end) => now?.[end].row === row && now[end].offset === offset)) return
      const [anchor, focus] = kept.map(nodeAt)
      if (anchor && focus) selection?.setBaseAndExtent(...anchor, ...focus)
    })
    function forget() {
      kept = undefined
      observer.disconnect()
    }
    function remember() {
      forget()
      const selection = getSelection()
      kept = selection ? endsOf(selection) : undefined
      if (kept) observer.observe(kept[0].view, { childList: true, characterData: true, subtree: true })
    }
    const control = new AbortController()
    const options = { capture: true, passive: true, signal: control.signal }
    document.addEventListener('selectionchange', remember, options)
    document.addEventListener('pointerup', remember, options)
    // The user is moving the selection, and a token may come before the browser says where to.
    document.addEventListener('pointerdown', forget, options)
    return () => {
      control.abort()
      forget()
    }
  }, [])
}
