from dsh_reins.locale import Table

TEXTS: Table = {
    "help": (
        'Check a client, or your plugins, against a DSH.\n\nFILE is a saved contract, or sample requests as JSON Lines or one JSON list: {{"method": "session/create", "args": {{"request": {{"cwd": "/work"}}}}}}. Without it, the host\'s methods are listed. Exits 1 on a break.\n\n\b\nExamples:\n  reins plugins compat requests.jsonl\n  reins plugins compat --save before.json\n  reins plugins compat before.json --dsh ~/next/dsh',
        '检查客户端或插件与某个 DSH 是否兼容。\n\nFILE 是已保存的契约，或示例请求（JSON Lines 或一个 JSON 列表）：{{"method": "session/create", "args": {{"request": {{"cwd": "/work"}}}}}}。不指定时列出宿主的方法。发现不兼容时退出码为 1。\n\n\b\n示例：\n  reins plugins compat requests.jsonl\n  reins plugins compat --save before.json\n  reins plugins compat before.json --dsh ~/next/dsh',
    ),
    "help_save": ("Save the host's contract, to compare with later.", "保存宿主的契约，供日后对比。"),
    "help_only": (
        "Only this method, namespace or glob. May be repeated.",
        "只看这个方法、命名空间或通配模式。可多次指定。",
    ),
    "help_dsh": (
        "Ask this DSH instead, and try every installed plugin on it.",
        "改用这个 DSH，并在其上试运行所有已安装的插件。",
    ),
    "gone": ("The host has no such method.", "宿主没有这个方法。"),
    "stream": ("It has changed between a stream and a single answer.", "它在流式与单次应答之间发生了变化。"),
    "dropped": ("The host would silently drop {field}.", "宿主会悄悄丢弃 {field}。"),
    "refused": ("The host does not know {field}, and would refuse the request.", "宿主不认识 {field}，会拒绝该请求。"),
    "missing": ("The host requires {field}.", "宿主要求必须提供 {field}。"),
    "invalid": ("The host takes {field} only as {expected}.", "宿主只接受 {field} 为 {expected}。"),
    "unanswered": ("The answer no longer has {field}.", "应答中不再有 {field}。"),
    "perhaps": ("{cause} Perhaps {name}?", "{cause}是不是 {name}？"),
    "known": ("{cause} It knows {names}.", "{cause}它认识的字段：{names}。"),
    "in_samples": ("{cause} (request {numbers})", "{cause}（第 {numbers} 条请求）"),
    "column_method": ("METHOD", "方法"),
    "column_kind": ("BREAK", "类型"),
    "column_detail": ("DETAIL", "说明"),
    "column_args": ("ARGUMENTS", "参数"),
    "added": ("New methods: {names}", "新增的方法：{names}"),
    "verdict_ok": (
        "No break on DSH {dsh}. Methods checked: {checked}.",
        "与 DSH {dsh} 兼容。已检查 {checked} 个方法。",
    ),
    "verdict_break": (
        "Breaks on DSH {dsh}: {count}. Methods checked: {checked}.",
        "与 DSH {dsh} 有 {count} 处不兼容。已检查 {checked} 个方法。",
    ),
    "verdict_unknown": (
        "Verdict: unknown. DSH {dsh} lists no methods, so no request could be checked.",
        "结论：未知。DSH {dsh} 没有列出任何方法，因此无法检查请求。",
    ),
    "verdict_empty": (
        "Verdict: unknown. The saved contract lists no methods, so nothing could be compared.",
        "结论：未知。已保存的契约没有列出任何方法，因此无法对比。",
    ),
    "next": (
        "Give a file of requests to check them, or keep this contract with --save FILE.",
        "指定请求文件即可检查；也可用 --save FILE 保存这份契约。",
    ),
    "saved": (
        "Saved the contract of DSH {dsh} to {path}. Methods: {count}.",
        "已将 DSH {dsh} 的契约保存到 {path}，共 {count} 个方法。",
    ),
    "row": ("The row {name} of {path}", "{path} 中的条目 {name}"),
    "plugin_pass": ("✓ {name} works on DSH {dsh}.", "✓ {name} 可在 DSH {dsh} 上运行。"),
    "plugin_fail": ("✗ {name} fails on DSH {dsh}.", "✗ {name} 无法在 DSH {dsh} 上运行。"),
    "plugin_unknown": ("? {name} could not be fully tried on DSH {dsh}.", "? {name} 未能在 DSH {dsh} 上完整试运行。"),
    "no_plugins": ("There is no plugin to try on DSH {dsh}.", "没有需要在 DSH {dsh} 上试运行的插件。"),
    "not_run": (
        "Not run, because it fails without any plugin too or there is no browser: {steps}.",
        "以下步骤未运行（不装插件也会失败，或没有浏览器）：{steps}。",
    ),
    "no_start": ("DSH {dsh} does not start with this profile. {cause}", "DSH {dsh} 无法用此配置启动。{cause}"),
    "no_start.hint": ("`reins plugins bisect` finds what is at fault.", "可用 `reins plugins bisect` 找出原因。"),
    "unreadable": (
        "DSH {dsh} describes its methods in a way that Reins cannot read: {error}",
        "Reins 无法读取 DSH {dsh} 对其方法的描述：{error}",
    ),
    "unreadable.hint": ("Upgrade Reins.", "请升级 Reins。"),
    "no_match": ("--only {pattern} matches no method.", "--only {pattern} 没有匹配到任何方法。"),
    "no_match.hint": (
        "Give a name such as session/create, or session.",
        "请指定 session/create 或 session 这样的名称。",
    ),
    "no_samples": ("{path} holds no request.", "{path} 中没有请求。"),
    "bad_sample": ("Entry {number} of {path} is not a request.", "{path} 的第 {number} 项不是请求。"),
    "bad_sample.hint": (
        'Write {{"method": "session/create", "args": {{…}}}}, or the body as it is sent: {{"method": …, "payload": {{"args": {{…}}}}}}.',
        '请写成 {{"method": "session/create", "args": {{…}}}}，或实际发送的请求体：{{"method": …, "payload": {{"args": {{…}}}}}}。',
    ),
    "too_large": ("{path} is larger than {mib} MiB.", "{path} 超过了 {mib} MiB。"),
    "too_deep": ("{path} is nested more than {depth} levels deep.", "{path} 的嵌套超过了 {depth} 层。"),
    "newer": (
        "{path} has format {found}, and this Reins knows only {known}.",
        "{path} 的格式版本为 {found}，而此 Reins 只支持 {known}。",
    ),
    "newer.hint": ("Upgrade Reins.", "请升级 Reins。"),
    "nothing_to_save": (
        "DSH {dsh} lists no methods, so its contract is unknown and was not saved.",
        "DSH {dsh} 没有列出任何方法，契约未知，未保存。",
    ),
    "no_folder": ("{path} is a folder, or its folder does not exist.", "{path} 是文件夹，或其所在文件夹不存在。"),
    "in_the_way": (
        "{path} exists and is not a saved contract, so it was left as it is.",
        "{path} 已存在且不是已保存的契约，未作改动。",
    ),
    "in_the_way.hint": ("Choose another name.", "请换一个文件名。"),
}
