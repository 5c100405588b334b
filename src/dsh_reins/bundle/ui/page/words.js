/** @satisfies {import('../types.js').Table} */
export const WORDS = {
  intro: [
    'Review, ports, handoff, asides and plugin safety for this DSH.',
    '为此 DSH 提供审查、端口、交接、旁问和插件保护。',
  ],
  health: ['Health', '运行状态'],
  refresh: ['Refresh', '刷新'],
  notices: ['Recent notices', '最近的通知'],
  ok: ['OK', '正常'],
  info: ['Note', '提示'],
  warn: ['Attention', '注意'],
  fail: ['Fault', '故障'],
}
