/** @import { Table } from '../types.js' */

/** @satisfies {Table} */
export const WORDS = {
  title: ['Standing rules', '长期规则'],
  label: ['Rules', '规则'],
  intro: [
    'Quoted from your messages. They hold through compaction and handoffs, and your edits here have the last word.',
    '摘自你的消息，压缩或交接之后依然有效。你在这里的修改优先。',
  ],
  count: ['Standing rules: {n}', '长期规则：{n} 条'],
  none: [
    'No standing rules yet. State one in chat, such as “never commit without asking”, or add it here.',
    '还没有长期规则。可以直接在对话里说，例如“提交之前先问我”，也可以在这里添加。',
  ],
  close: ['Close', '关闭'],
  newRule: ['New rule', '新规则'],
  add: ['Add', '添加'],
  edit: ['Edit', '修改'],
  wording: ['Wording', '规则内容'],
  save: ['Save', '保存'],
  cancel: ['Cancel', '取消'],
  drop: ['Drop', '移除'],
  restore: ['Restore', '恢复'],
  scan: ['Ask the model to look', '请模型再找一遍'],
  scanning: ['The model is reading…', '模型正在阅读…'],
  reviews: ['Sends to review: {what}', '审查：{what}'],
  forbids: ['Forbids: {what}', '禁止：{what}'],
  noReview: [
    'This session’s permission mode has no review, so no rule stops a call. Choose the Reins mode for that.',
    '此会话的权限模式没有审查，规则不会拦截任何调用。如需拦截，请选择 Reins 模式。',
  ],
  advisory: ['Advisory', '仅作提示'],
  advisoryHelp: [
    'The agent and the reviewer are told, but this rule stops no call by itself.',
    '会告知智能体和审查模型，但这条规则本身不拦截调用。',
  ],
  task: ['This task only', '仅当前任务'],
  period: ['For the time being', '暂时有效'],
  leftOut: ['Over the budget', '超出预算'],
  ended: ['No longer in force ({n})', '已失效（{n} 条）'],
}
