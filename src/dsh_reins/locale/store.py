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
        "The state file {path} was deleted, emptied or moved (noticed {when}). Reins rebuilds handoff chains and standing rules from DSH's logs. It cannot rebuild the audit, allowances, the list of asides, the details of each handoff, or its records of ports and plugins.",
        "状态文件 {path} 已被删除、清空或移走（发现于 {when}）。Reins 会根据 DSH 的日志重建交接链和长期规则。审计记录、已放行的操作、旁问列表、每次交接的详情，以及端口和插件的记录无法重建。",
    ),
    "lost.hint": (
        "Check /rules. Rules that you added or edited by hand come back from the copies in {copies}; if that folder was lost too, add them again.",
        "请用 /rules 核对。你手动添加或修改的规则会从 {copies} 中的副本恢复；若该文件夹也已丢失，请重新添加。",
    ),
}
