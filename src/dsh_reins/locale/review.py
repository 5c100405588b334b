from dsh_reins.locale import Table

TEXTS: Table = {
    # The gate
    "standing_rule": ("The user's standing rule “{rule}” forbids it.", "用户的长期规则“{rule}”不允许此调用。"),
    "users_sandbox": (
        "Only the user may widen this session's sandbox ({mode}).",
        "只有用户才能放宽本会话的沙箱（{mode}）。",
    ),
    "widens": ("If allowed, this one call runs with {mode} permissions.", "若允许，仅此次调用以 {mode} 权限运行。"),
    "cannot_widen": (
        "DSH lets no call leave the sandbox here. Stay inside it, or report what is needed.",
        "在此会话中，DSH 不允许任何调用离开沙箱。请留在沙箱内，或汇报所需的操作。",
    ),
    "narrowed": (
        "Reins cannot use its records, so only reads run unasked. {problem}",
        "Reins 无法使用自己的记录，因此只有读取操作可以不经询问直接执行。{problem}",
    ),
    "aside": ("An aside may only read.", "旁问只能读取。"),
    "no_way_round": (
        "Do not try it another way; go on with other work, or ask the user.",
        "请不要换种方式重试；可以继续其他工作，或询问用户。",
    ),
    "model_allow": ("The reviewer allowed it: {reason}", "审查模型已允许：{reason}"),
    "model_ask": ("The reviewer leaves it to the user: {reason}", "审查模型交由用户决定：{reason}"),
    "model_deny": ("The reviewer refused it: {reason}", "审查模型已拒绝：{reason}"),
    "refusals_running": (
        "That makes {count} refusals running, so the user decides.",
        "已连续拒绝 {count} 次，因此交由用户决定。",
    ),
    "no_opinion": ("The reviewer could not judge it. {problem}", "审查模型未能给出结论。{problem}"),
    "allowed-once": ("The user allowed it.", "用户已允许。"),
    "rejected": ("The user rejected it.", "用户已拒绝。"),
    "cancelled": ("It was cancelled before anyone decided.", "尚未作出决定即被取消。"),
    "unavailable": (
        "It needs the user's approval, and nobody can be asked here, so it did not run.",
        "此调用需要用户批准，但此处无法询问，因此未执行。",
    ),
    "subagent": (
        "It needs the user's approval, and a subagent cannot ask, so it did not run. Report it to the agent that started you.",
        "此调用需要用户批准，但子代理无法询问，因此未执行。请向启动你的代理汇报。",
    ),
    "unanswered": (
        "Nobody answered in {seconds:g} seconds, so it did not run. Go on with other work, and tell the user at the end.",
        "{seconds:g} 秒内无人回答，因此未执行。请继续其他工作，并在结束时告知用户。",
    ),
    "missed": (
        "A {tool} call was refused because nobody answered. {reason} The Review tab lists it.",
        "一次 {tool} 调用因无人回答而被拒绝。{reason}可在“审查”标签页中查看。",
    ),
    # The model reviewer
    "too_large": (
        "The call is too large to show whole in {limit} characters.",
        "此调用过大，无法在 {limit} 个字符内完整展示。",
    ),
    "nonsense": ("The model's answer was not a clear verdict.", "模型的回答不是明确的结论。"),
    "cut_off": ("The model's answer was cut off each time.", "模型的回答每次都被截断。"),
    "late": ("The model gave no answer in {seconds:g} seconds.", "模型在 {seconds:g} 秒内没有回答。"),
    "outage": ("The model failed ({error}).", "模型调用失败（{error}）。"),
    "bad_effort": (
        "{model} does not list the effort “{effort}”; it lists {listed}.",
        "{model} 不支持推理档位“{effort}”；可用的档位有 {listed}。",
    ),
    "bad_effort.hint": (
        "Correct `effort` under [reviewer] in the settings.",
        "请修改设置中 [reviewer] 下的 `effort`。",
    ),
    # Health
    "reviewer": ("Model reviewer", "审查模型"),
    "uses": ("Uses {model}", "使用{model}"),
    "sessions_model": ("the session's model", "会话当前的模型"),
    "off": ("Off: you are asked instead", "已关闭：改为询问你"),
    "outage_remedy": (
        "Until it answers again, you are asked instead. Routine calls go on.",
        "恢复之前将改为询问你，常规调用不受影响。",
    ),
    "audit": ("Audit", "审计记录"),
    "audit_kept": ("{count} decisions, of at most {limit}", "{count} 条决定，最多保留 {limit} 条"),
    # Decisions
    "allowed_by_rules": ("allowed", "已允许"),
    "allowed_by_model": ("allowed by reviewer", "审查模型允许"),
    "allowed_by_user": ("allowed by you", "你已允许"),
    "refused_by_rules": ("refused", "已拒绝"),
    "refused_by_guard": ("refused by guard", "硬性防护拒绝"),
    "refused_by_model": ("refused by reviewer", "审查模型拒绝"),
    "refused_by_user": ("refused by you", "你已拒绝"),
    "refused_by_nobody": ("refused, unanswered", "无人批准，已拒绝"),
    "by_rules": ("local rules", "本地规则"),
    "by_guard": ("the hard guard", "硬性防护"),
    "by_model": ("the model reviewer", "审查模型"),
    "by_user": ("you", "你"),
    "by_nobody": ("nobody answered", "无人回答"),
    "totals": (
        "Calls: {calls} ({allowed} allowed, {refused} refused). Model calls: {made} made, {saved} saved.",
        "调用 {calls} 次（允许 {allowed}，拒绝 {refused}）。模型请求 {made} 次，省下 {saved} 次。",
    ),
    "no_decisions": ("No decisions yet.", "还没有任何决定。"),
    "no_entry": ("The audit no longer has decision {number}.", "审计记录中已没有第 {number} 条决定。"),
    "no_kind": (
        "No rule can safely allow calls like number {number}.",
        "没有规则能安全地允许与第 {number} 条同类的调用。",
    ),
    "no_kind.hint": (
        "Approve such calls one at a time, or say in the chat what the agent may do.",
        "请逐次批准此类调用，或在对话中说明代理可以做什么。",
    ),
    # /reins
    "chat_history": ("/reins history [N]", "/reins history [N]"),
    "chat_check": ("/reins check COMMAND, /reins check TOOL JSON", "/reins check 命令、/reins check 工具 JSON"),
    "chat_allow": ("/reins allow PATH", "/reins allow 路径"),
    "chat_forget": ("/reins forget", "/reins forget"),
    "mode_on": ("Reins reviews every call of this session.", "Reins 正在审查本会话的每个调用。"),
    "mode_off": (
        "This session's mode is {mode}, so only the hard guard applies. /permission reins turns review on.",
        "本会话的权限模式是 {mode}，只有硬性防护生效。输入 /permission reins 可开启审查。",
    ),
    "standing_count": ("Standing rules: {count}", "长期规则：{count} 条"),
    "item": ("  · {text}", "  · {text}"),
    "allowed_rule": ("Allowed for this session: {rule}", "本会话已允许：{rule}"),
    "allowed_unconfined": (
        "Allowed for this session, outside the sandbox too: {rule}",
        "本会话已允许（含沙箱之外）：{rule}",
    ),
    "allowed_path": ("Opened for this session: {path}", "本会话已开放：{path}"),
    "bad_count": ("“{count}” is not a number from 1 to {most}.", "“{count}”不是 1 到 {most} 之间的数字。"),
    "history_row": (
        "{time} {outcome}: {tool} {action}\n    [{rule}] {reason}",
        "{time} {outcome}：{tool} {action}\n    [{rule}] {reason}",
    ),
    "would_allow": ("allow [{rule}] {reason} Nothing was run.", "allow（允许）[{rule}] {reason}未执行任何操作。"),
    "would_review": ("review [{rule}] {reason} Nothing was run.", "review（送审）[{rule}] {reason}未执行任何操作。"),
    "would_user": (
        "review, by you alone [{rule}] {reason} Nothing was run.",
        "review（只能由你批准）[{rule}] {reason}未执行任何操作。",
    ),
    "would_deny": ("deny [{rule}] {reason} Nothing was run.", "deny（拒绝）[{rule}] {reason}未执行任何操作。"),
    "no_path": ("There is no file or folder “{path}”.", "不存在文件或文件夹“{path}”。"),
    "no_path.hint": ("Name one, as in /reins allow ~/old-project.", "请给出路径，例如 /reins allow ~/old-project。"),
    "opened": (
        "The hard guard now lets this session search or remove {path}. /reins forget closes it again.",
        "硬性防护现已允许本会话搜索或删除 {path}。输入 /reins forget 可撤销。",
    ),
    "forgotten": ("This session's allowances are withdrawn.", "已撤销本会话的全部许可。"),
    # The command line
    "help": (
        "See how tool calls are judged. Alone, it lists the latest decisions.\n\n\b\nExamples:\n  reins review check 'git push --force'\n  reins review log --only refused\n  reins review replay",
        "查看工具调用如何被审查。不带子命令时列出最近的决定。\n\n\b\n示例：\n  reins review check 'git push --force'\n  reins review log --only refused\n  reins review replay",
    ),
    "help_log": (
        "List the latest decisions.\n\nSESSION is a session id, or a unique part of one.\n\n\b\nExample:\n  reins review log --only refused",
        "列出最近的决定。\n\nSESSION 是会话 id，或其中唯一的一段。\n\n\b\n示例：\n  reins review log --only refused",
    ),
    "help_stats": (
        "Total the decisions and the model calls saved.\n\nSESSION is a session id, or a unique part of one.\n\n\b\nExample:\n  reins review stats --json",
        "汇总各项决定和省下的模型请求。\n\nSESSION 是会话 id，或其中唯一的一段。\n\n\b\n示例：\n  reins review stats --json",
    ),
    "help_replay": (
        "Try today's rules on past sessions.\n\nIt suggests the rules that would save most reviews. Nothing is run, and no model is asked.\n\n\b\nExample:\n  reins review replay",
        "用当前规则重放以往的会话。\n\n并建议最能减少送审的规则。不执行任何命令，也不请求模型。\n\n\b\n示例：\n  reins review replay",
    ),
    "help_limit": ("How many to list (default: 30).", "列出多少条（默认 30）。"),
    "help_only": (
        "Only those that left the local rules, or were refused.",
        "只列出送审的（reviewed）或被拒绝的（refused）。",
    ),
    "head_time": ("TIME", "时间"),
    "head_session": ("SESSION", "会话"),
    "head_decision": ("DECISION", "决定"),
    "head_rule": ("RULE", "规则"),
    "head_call": ("CALL", "调用"),
    "head_reason": ("REASON", "原因"),
    "head_calls": ("CALLS", "次数"),
    "head_by": ("DECIDED BY", "决定者"),
    "head_reviewed_for": ("REVIEWED FOR", "送审原因"),
    "head_denied_for": ("REFUSED FOR", "拒绝原因"),
    "replaying": ("Reading past sessions…", "正在读取以往的会话…"),
    "nothing_to_replay": ("No session in {home} has made a tool call.", "{home} 中的会话都还没有工具调用。"),
    "replayed": (
        "Sessions: {sessions}. Calls: {calls}. Today's rules allow {allow} ({share:.0%}), review {review} and refuse {deny}.",
        "{sessions} 个会话，{calls} 次调用。按当前规则：允许 {allow} 次（{share:.0%}），送审 {review} 次，拒绝 {deny} 次。",
    ),
    "suggestions": (
        "These rules would save most. Add to {path} only those that you would always approve.",
        "以下规则最能减少送审。请只把你每次都会批准的规则加入 {path}。",
    ),
    "suggestion": (
        "# Saves {saves} reviews ({rule}), such as: {example}",
        "# 可省下 {saves} 次送审（{rule}），例如：{example}",
    ),
}
