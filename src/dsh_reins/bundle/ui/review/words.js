/** @import { Table } from '../types.js' */

/** @satisfies {Table} */
export const WORDS = {
  review: ['Review', '审查'],
  about: ['How each tool call was decided', '每个工具调用是如何决定的'],
  calls: ['Calls', '调用'],
  saved: ['Model calls saved', '省下的模型请求'],
  made: ['Model calls made', '模型请求'],
  all: ['All', '全部'],
  reviewed: ['Reviewed', '已送审'],
  refused: ['Refused', '已拒绝'],
  show: ['Show', '显示'],
  none: [
    'No decisions yet. Calls made in the Reins mode appear here.',
    '还没有任何决定。Reins 模式下的调用会显示在这里。',
  ],
  noneSuch: ['No such decisions.', '没有此类决定。'],
  latest: ['Latest refusals', '最近的拒绝'],
  more: ['Show more', '显示更多'],
  rest: ['`reins review log` lists older decisions.', '更早的决定可用 `reins review log` 查看。'],
  subagent: ['subagent', '子代理'],
  kind: ['Allow this kind:', '允许此类调用：'],
  session: ['For this session', '仅本会话'],
  always: ['Always', '始终允许'],
  sessionDone: ['Allowed for this session', '本会话已允许'],
  alwaysDone: ['Saved in your settings', '已存入设置'],
  unconfined: ['{rule} (outside the sandbox)', '{rule}（沙箱之外）'],
  forget: ['Withdraw', '撤销'],
}
