/** From selected text to a quote that can be stored, and back to a range on the page. */

/** @import { About } from './state.js' */

const MESSAGE = '[data-chat-node-key][data-chat-turn]'
/** A stored quote has gaps: its secrets are masked, and a line on screen may be followed by a button's label. */
const GAPS = /\n|\[redacted\]/

/** @param {string} session */
export const conversationOf = (session) =>
  document.querySelector(`[data-conversation-session="${CSS.escape(session)}"]`)

/** Layout adds and drops white space, so none of it is compared. @param {string} text */
const squeeze = (text) => text.replace(/\s+/g, '')
const piecesOf = (/** @type {string} */ quote) => quote.split(GAPS).map(squeeze).filter(Boolean)

/** @param {string} text @param {string} piece */
function positions(text, piece) {
  const found = []
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) found.push(at)
  return found
}

/** The text selected in a session's messages. @param {string} session @returns {{about: About, range: Range} | undefined} */
export function selected(session) {
  const selection = getSelection()
  const quote = selection?.toString().trim()
  if (!selection || !quote) return
  const range = selection.getRangeAt(0)
  const messages = [...(conversationOf(session)?.querySelectorAll(MESSAGE) ?? [])].filter((one) =>
    range.intersectsNode(one),
  )
  const first = messages.find((one) => one.contains(range.startContainer))
  if (!first) return
  const before = new Range()
  before.setStart(first, 0)
  before.setEnd(range.startContainer, range.startOffset)
  const start = squeeze(before.toString()).length
  const occurrence = positions(squeeze(first.textContent ?? ''), piecesOf(quote)[0] ?? quote).filter(
    (at) => at < start,
  ).length
  // A triple click ends at the start of the next block, which may be in the next turn.
  const last = messages.findLast((one) => range.endOffset > 0 || !one.contains(range.endContainer)) ?? first
  const turn = Number(last.getAttribute('data-chat-turn'))
  return { about: { turn, quote, node: first.getAttribute('data-chat-node-key') ?? '', occurrence }, range }
}

/** Where the `index`th character that is not white space is. @param {Element} message @param {number} index @returns {[Node, number]} */
function locate(message, index) {
  const walker = document.createTreeWalker(message, NodeFilter.SHOW_TEXT)
  let left = index
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = node.textContent ?? ''
    const size = squeeze(text).length
    if (left < size) return [node, [...text.matchAll(/\S/g)][left].index]
    left -= size
  }
  return [message, 0]
}

/** The quote's place in the conversation, if its message is on the page. @param {Element} conversation @param {Required<About>} about */
export function rangeOf(conversation, { quote, node, occurrence }) {
  const [head, ...rest] = piecesOf(quote)
  if (!head) return
  // An answer and its reasoning share a key. The answer comes last.
  for (const message of [...conversation.querySelectorAll(`[data-chat-node-key="${CSS.escape(node)}"]`)].reverse()) {
    const text = squeeze(message.textContent ?? '')
    const starts = positions(text, head)
    const start = starts[occurrence] ?? starts[0]
    if (start === undefined) continue
    let end = start + head.length
    for (const piece of rest) {
      const at = text.indexOf(piece, end)
      if (at >= 0) end = at + piece.length
    }
    const range = new Range()
    const [lastNode, lastOffset] = locate(message, end - 1)
    range.setStart(...locate(message, start))
    range.setEnd(lastNode, lastOffset + 1)
    return range
  }
}
