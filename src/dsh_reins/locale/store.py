"""The state file."""

from dsh_reins.locale import Table

_CANNOT_USE = ("Cannot use the state file {path}: {error}", "无法使用状态文件 {path}：{error}")

TEXTS: Table = {
    "unusable": _CANNOT_USE,
    "unusable.hint": (
        "Check that the disk has room and that no other program holds the file. It was left as it is.",
        "请确认磁盘仍有空间，且没有其他程序占用该文件。该文件未被改动。",
    ),
    "damaged": _CANNOT_USE,
    "damaged.hint": (
        "The file is damaged, and was left as it is. Move it aside: Reins then rebuilds your standing rules and handoff chains.",
        "该文件已损坏，未被改动。请将其移走，Reins 随后会重建你的长期规则和交接链。",
    ),
    "content": (
        "The store of checkpoints and plugin snapshots is damaged ({path}): {error}",
        "检查点和插件快照的存储已损坏（{path}）：{error}",
    ),
    "content.hint": (
        "It was left as it is. Move it aside, and Reins starts a new one. Earlier changes then cannot be undone.",
        "该文件未被改动。请将其移走，Reins 会新建一个。此前的改动将无法撤销。",
    ),
    "piece": ("Some of its content is missing from {path}, or damaged.", "其部分内容在 {path} 中缺失或已损坏。"),
    "read_only": (
        "Cannot write to {folder}, which holds the state file {name}: it is read-only, or belongs to another user.",
        "无法写入状态文件 {name} 所在的 {folder}：它是只读的，或属于其他用户。",
    ),
    "read_only.hint": (
        "Make that folder and its files writable for your user, or use another home with --home.",
        "请让你的用户能够写入该文件夹及其中的文件，或用 --home 指定另一个目录。",
    ),
    "newer": (
        "{path} was written by a newer Reins ({area} format {found}; this one reads up to {known}).",
        "{path} 由更新的 Reins 写入（{area} 格式 {found}；当前最高支持 {known}）。",
    ),
    "newer.hint": ("Upgrade dsh-reins. The file was left as it is.", "请升级 dsh-reins。该文件未被改动。"),
    "lost": (
        "The state file {path} was lost or replaced (noticed {when}). Standing rules and handoff chains come back from DSH's logs. Reins cannot rebuild the audit, limits set with /reins limit, what you allowed or blocked in a session, open questions, or its records of asides, handoffs, ports and plugins.",
        "状态文件 {path} 已丢失或被替换（发现于 {when}）。长期规则和交接链会根据 DSH 的日志恢复。以下内容无法恢复：审计记录、用 /reins limit 设置的上限、会话中放行或拦截的内容、待回答的问题，以及旁问、交接、端口和插件的记录。",
    ),
    "lost.hint": (
        "Set your limits again, and check /rules. Rules that you added or edited yourself come back only if {copies} is still there.",
        "请重新设置上限，并用 /rules 核对规则。你自己添加或修改的规则，只有在 {copies} 仍然存在时才能恢复。",
    ),
    "dismiss": ("Dismiss", "忽略"),
}
