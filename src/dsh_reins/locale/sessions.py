"""Upkeep of DSH's session files."""

from dsh_reins.locale import Table

TEXTS: Table = {
    "help": (
        "Find and tidy what crashes and deleted sessions leave behind. Nothing is ever deleted.\n\n\b\nExample:\n  reins sessions check",
        "查找并整理崩溃或删除会话后留下的东西。不会删除任何文件。\n\n\b\n示例：\n  reins sessions check",
    ),
    "help_check": (
        "Find orphaned cache entries, logs that will not open, unfinished handoffs and dead owners' locks. Changes nothing.\n\n\b\nExample:\n  reins sessions check --json",
        "查找孤立的缓存条目、打不开的日志、未完成的交接，以及持有者已退出的锁。不做任何改动。\n\n\b\n示例：\n  reins sessions check --json",
    ),
    "help_prune": (
        "Move orphaned cache entries to a quarantine, with a manifest.\n\n\b\nExample:\n  reins sessions prune --apply",
        "把孤立的缓存条目移入隔离区，并附上清单。\n\n\b\n示例：\n  reins sessions prune --apply",
    ),
    "help_restore": (
        "Bring back what is in quarantine: all of it, or one BATCH.\n\n\b\nExample:\n  reins sessions restore --apply",
        "恢复隔离区中的文件：全部，或指定的一批（BATCH）。\n\n\b\n示例：\n  reins sessions restore --apply",
    ),
    "help_apply": ("Do it. Without this, only show what would be done.", "实际执行。不加此选项时只显示将要做的事。"),
    "title": ("Session files", "会话文件"),
    "health_ok": ("No orphaned cache entry and no stale lock.", "没有孤立的缓存条目，也没有残留的锁。"),
    "health_found": (
        "Orphaned cache entries: {orphans}. Locks whose owner has ended: {locks}.",
        "孤立的缓存条目 {orphans} 个，持有者已退出的锁 {locks} 个。",
    ),
    "health_remedy": ("Run `reins sessions check`.", "请运行 `reins sessions check`。"),
    "item": ("  {text}", "  {text}"),
    "name": ("{name}", "{name}"),
    "more": ("and {count} more (--json lists all)", "另有 {count} 项（用 --json 查看全部）"),
    "clean": ("Sessions checked: {count}. Nothing is wrong.", "已检查 {count} 个会话，没有发现问题。"),
    "checked": ("Sessions checked: {count}. Nothing was changed.", "已检查 {count} 个会话，未做任何改动。"),
    "orphans": ("Cache entries whose log is gone ({count}):", "日志已不存在的缓存条目（{count} 个）："),
    "orphan_in_use": (
        "{name} (DSH still has it loaded; its next turn will fail until the log is put back)",
        "{name}（DSH 仍加载着它；放回日志之前，下一轮对话会失败）",
    ),
    "orphans_advice": ("`reins sessions prune` sets them aside.", "可用 `reins sessions prune` 将它们隔离。"),
    "unopenable": ("Logs that will not open ({count}):", "打不开的日志（{count} 个）："),
    "log": ("{session}: {cause}\n    {path}", "{session}：{cause}\n    {path}"),
    "unopenable_advice": (
        "Reins never rewrites a log. Put back a copy from a backup, or move the session's folder out of `sessions`.",
        "Reins 不会改写日志。请从备份恢复，或把该会话的文件夹移出 `sessions`。",
    ),
    "handoffs": ("Unfinished handoffs ({count}):", "未完成的交接（{count} 个）："),
    "move": ("{source} → {target}: {reason}", "{source} → {target}：{reason}"),
    "handoffs_advice": (
        "Each is finished or undone when DSH Web next starts with Reins.",
        "下次带着 Reins 启动 DSH Web 时，它们会被完成或回滚。",
    ),
    "locks": ("Locks whose owner has ended ({count}):", "持有者已退出的锁（{count} 个）："),
    "lock": ("{path} (process {pid})", "{path}（进程 {pid}）"),
    "locks_advice": (
        "DSH takes such a lock over when it next writes that file. While DSH is stopped you may remove it.",
        "DSH 下次写入该文件时会接管这种锁。DSH 停止时也可以手动删除。",
    ),
    "reading": ("Reading log {number:,} of {count:,}", "正在读取第 {number:,} / {count:,} 份日志"),
    "cause_header": (
        "its header is damaged, so DSH does not even list it ({error})",
        "文件头已损坏，DSH 不会列出它（{error}）",
    ),
    "cause_newer": (
        "a newer DSH wrote it, in format {found}; the DSH that Reins ships reads up to {known}",
        "由更新版本的 DSH 写入（格式 {found}）；Reins 自带的 DSH 最高支持格式 {known}",
    ),
    "cause_misplaced": (
        "it belongs in {place}, and can stop DSH from listing any session until it is there",
        "它应当位于 {place}，放错位置可能导致 DSH 无法列出任何会话",
    ),
    "cause_unpacked": (
        "it lies unpacked among compressed logs, which stops DSH from listing any session at its next start",
        "这份已解压的日志混在压缩日志中，DSH 下次启动后将无法列出任何会话",
    ),
    "cause_duplicate": (
        "a second log has the same id, which stops DSH from listing any session: {other}",
        "另一份日志使用了相同的 ID，会导致 DSH 无法列出会话：{other}",
    ),
    "cause_damaged": (
        "its compressed data is damaged, at or after event {seq} ({error})",
        "压缩数据在第 {seq} 个事件处或其后损坏（{error}）",
    ),
    "cause_malformed": ("event {seq} is malformed ({error})", "第 {seq} 个事件格式有误（{error}）"),
    "cause_gap": (
        "events are missing or repeated: {found} stands where {seq} should",
        "事件缺失或重复：应为 {seq} 的位置是 {found}",
    ),
    "cause_unknown_event": (
        "event {seq} has the type {type}, which stock DSH does not know; a plugin or a newer DSH wrote it",
        "第 {seq} 个事件的类型 {type} 是原版 DSH 不认识的，应是插件或更新版本的 DSH 写入的",
    ),
    "cause_out_of_order": (
        "event {seq} ({type}) is outside its turn or step, or wrongly numbered",
        "第 {seq} 个事件（{type}）不在所属的轮次或步骤内，或编号有误",
    ),
    "cause_unanswered_call": (
        "a step ends at event {seq} with a tool call that has no result",
        "步骤在第 {seq} 个事件处结束，但还有工具调用没有结果",
    ),
    "cause_stray_call": (
        "event {seq} ({type}) does not match one tool call that the model asked for",
        "第 {seq} 个事件（{type}）与模型发起的工具调用对不上",
    ),
    "cause_unpaired": (
        "event {seq} ({type}) repeats a start, or ends something that never started",
        "第 {seq} 个事件（{type}）重复开始，或结束了从未开始的操作",
    ),
    "cause_context": (
        "event {seq} ({type}) has no valid place in the conversation, or replaces messages that are not there",
        "第 {seq} 个事件（{type}）在对话中没有有效位置，或替换了不存在的消息",
    ),
    "cause_queue": (
        "event {seq} changes a queued message that is not there",
        "第 {seq} 个事件修改了并不存在的排队消息",
    ),
    "cause_role": (
        "the message in event {seq} ({type}) has the wrong role or source",
        "第 {seq} 个事件（{type}）中消息的角色或来源有误",
    ),
    "cause_title": (
        "the title in event {seq} cites something that is not an earlier message of the user's",
        "第 {seq} 个事件中的标题引用的不是用户此前的消息",
    ),
    "cause_fork": (
        "its header and its events disagree on whether it is a fork",
        "文件头与事件对它是否为分叉会话的记录不一致",
    ),
    "cause_copied": (
        "its events name another session, as when a log is copied and given a new id",
        "其中的事件属于另一个会话，复制日志后改了 ID 就会这样",
    ),
    "cause_no_id": ("the message in event {seq} has no id", "第 {seq} 个事件中的消息没有 ID"),
    "cause_plugin_source": (
        "the message in event {seq} has a plugin's source in a form that DSH has retired",
        "第 {seq} 个事件中的消息使用了 DSH 已废弃的插件来源写法",
    ),
    "cause_before_system": (
        "a message comes before the first system message (event {seq})",
        "有消息出现在第一条系统消息（第 {seq} 个事件）之前",
    ),
    "file": ("{path} ({size} bytes)", "{path}（{size} 字节）"),
    "left_in_use": ("Left alone, because DSH has them loaded ({count}):", "DSH 正在使用，未做处理（{count} 个）："),
    "would_move": ("Would move to quarantine ({count}):", "将移入隔离区（{count} 个）："),
    "moved": ("Moved to quarantine ({count}):", "已移入隔离区（{count} 个）："),
    "quarantined": (
        "They are in {folder}. To undo: reins sessions restore {batch} --apply",
        "文件位于 {folder}。如需撤销：reins sessions restore {batch} --apply",
    ),
    "dry_run": ("Nothing was changed. Add --apply to do it.", "未做任何改动。加上 --apply 即可执行。"),
    "nothing_to_prune": ("There is nothing to prune.", "没有需要清理的内容。"),
    "nothing_to_restore": ("There is nothing to restore.", "没有可恢复的内容。"),
    "kept": ("{path} (from {batch})", "{path}（来自 {batch}）"),
    "would_restore": ("Would restore ({count}):", "将恢复（{count} 个）："),
    "restored": ("Restored ({count}):", "已恢复（{count} 个）："),
    "occupied": (
        "Kept in quarantine, because a newer file is in their place ({count}):",
        "原位置已有更新的文件，仍留在隔离区（{count} 个）：",
    ),
    "altered": (
        "Kept in quarantine, because they no longer match the manifest's hash ({count}):",
        "与清单中的哈希不符，仍留在隔离区（{count} 个）：",
    ),
    "no_batch": ("There is no batch {batch} in {folder}.", "{folder} 中没有 {batch} 这一批。"),
    "no_batch.hint": (
        "`reins sessions restore` lists what is there.",
        "运行 `reins sessions restore` 可查看现有内容。",
    ),
    "bad_manifest": ("The manifest {path} cannot be read: {error}", "无法读取清单 {path}：{error}"),
    "bad_manifest.hint": (
        "Its files are in the folder `files` beside it. Name another batch to restore that one.",
        "对应的文件在旁边的 `files` 文件夹中。如需恢复其他批次，请指定批次名。",
    ),
    "newer_manifest": (
        "The manifest {path} has version {found}, and this Reins knows {known}.",
        "清单 {path} 的版本是 {found}，当前 Reins 只支持 {known}。",
    ),
    "newer_manifest.hint": ("Upgrade dsh-reins.", "请升级 dsh-reins。"),
    "stray_entry": (
        "The manifest {path} names {entry}, which is no session cache entry. Nothing was restored.",
        "清单 {path} 中的 {entry} 不是会话缓存条目，未恢复任何文件。",
    ),
}
