from dsh_reins.locale import Table

TEXTS: Table = {
    "title": ("Tight sandbox", "严格沙箱"),
    "on": (
        "On: commands cannot read your keys, change git's hooks or reach an unjudged host.",
        "已启用：命令无法读取你的密钥、修改 git 钩子或访问未经审查的主机。",
    ),
    "off": (
        "Off, so commands get DSH's own sandbox and strict review. {why}",
        "未启用，命令使用 DSH 自带的沙箱并接受严格审查。{why}",
    ),
    "off_notice": (
        "The tight sandbox is off, so commands get DSH's own sandbox and strict review. {why}",
        "严格沙箱未启用，命令使用 DSH 自带的沙箱并接受严格审查。{why}",
    ),
    "session_on": ("The tight sandbox holds this session's commands.", "本会话的命令在严格沙箱中运行。"),
    "session_off": (
        "This session's commands get DSH's own sandbox and strict review. {why}",
        "本会话的命令使用 DSH 自带的沙箱并接受严格审查。{why}",
    ),
    "switched_off": (
        "config.toml has enabled = false under [sandbox].",
        "config.toml 的 [sandbox] 中设置了 enabled = false。",
    ),
    "unsupported": (
        "It needs Linux or WSL 2 on x64 or arm64, or macOS.",
        "它需要 x64 或 arm64 上的 Linux、WSL 2，或 macOS。",
    ),
    "other_runner": (
        "DSH does not confine commands with {wanted} here.",
        "此处的 DSH 没有使用 {wanted} 来限制命令。",
    ),
    "cannot_start": ("It could not start a command: {error}", "它无法启动命令：{error}"),
    "limit_failed": ("Its self-test failed on: {limits}.", "自检未通过的项目：{limits}。"),
    "not_roots": (
        "{path} belongs to another user, and root has no special rights in the tight sandbox. Run DSH as that user.",
        "{path} 属于其他用户，而 root 在严格沙箱中没有特权。请以该用户身份运行 DSH。",
    ),
    "not_held": (
        "This call did not run, because the tight sandbox could not hold it. {why}",
        "严格沙箱无法容纳该调用，因此没有执行。{why}",
    ),
    "not_held.hint": ("Make the same call again; it will be reviewed.", "请重新发起同一调用，它将接受审查。"),
    "fell_back": (
        "The tight sandbox failed, and the command did not run. {why} Make the same call again, without escalation.",
        "严格沙箱出错，命令没有执行。{why}请重新发起同一调用，无需提权。",
    ),
    # The supervisor puts the peer's name in place of PEER.
    "unjudged": (
        "Blocked a connection to PEER, because Reins could not be asked about it. Try again in a moment.",
        "已拦截到 PEER 的连接，因为暂时无法询问 Reins。请稍后重试。",
    ),
    "unresolved": ("PEER is allowed, but its name does not resolve.", "PEER 已获允许，但无法解析该域名。"),
    "udp": (
        "Blocked a datagram to PEER. Only TCP leaves this machine; if you need UDP, ask for an escalation.",
        "已拦截发往 PEER 的数据报。只有 TCP 可以离开本机；如需 UDP，请申请提权。",
    ),
    "forbidden": (
        "Blocked a connection to {peer}, which gives access to the user's keys or to the whole machine. A plain docker, git or ssh command gets what it needs; project code needs an escalation.",
        "已拦截到 {peer} 的连接，通过它可以使用用户的密钥或控制整台机器。直接运行的 docker、git 或 ssh 命令会获得所需权限；项目代码则需要提权。",
    ),
    "hidden": (
        "The sandbox hides {path}, because credentials or private files are kept there: a command can neither read nor write it. Point the program at the workspace or /tmp, with its own option or variable. If the task needs that very path, ask for an escalation.",
        "沙箱隐藏了 {path}，因为那里存放凭据或私密文件：命令既不能读取也不能写入。请通过程序自己的选项或变量，让它改用工作区或 /tmp。如果任务确实需要该路径，请申请提权。",
    ),
    "folder_removed": (
        "The command could only empty {path}, so Reins has removed the folder itself. No escalation is needed.",
        "该命令只能清空 {path}，因此 Reins 已删除该文件夹本身。无需提权。",
    ),
    "left_running": (
        "A process that this command left running ends with this call; nohup and & do not keep it. Start it with run_in_background: true.",
        "该命令留下的进程会随本次调用一起结束，nohup 和 & 无法保留它。请使用 run_in_background: true 启动。",
    ),
    "redirected": (
        "A command made {path}, which would change git's hooks or settings. Reins set the file aside.",
        "有命令创建了 {path}，它会改变 git 的钩子或设置。Reins 已将该文件移开。",
    ),
    "link_out": (
        "{path} is a link that leads out of /tmp, to {target}.",
        "{path} 是指向 /tmp 之外的链接，目标为 {target}。",
    ),
    "link_out.hint": ("If you need that file, name it by its own path.", "如需该文件，请直接使用它自己的路径。"),
    "masked": (
        "Reins replaced secret values from the workspace's files with [masked:NAME]. The program saw the real values, and the files still hold them.",
        "Reins 已将来自工作区文件的机密值替换为 [masked:名称]。程序看到的是真实值，文件中也仍是真实值。",
    ),
    "mask_written": (
        "This call did not run: it contains {mask}, which only stands for a secret in what you were shown.",
        "该调用没有执行：其中含有 {mask}，它只是你所看到内容中某个机密值的占位符。",
    ),
    "mask_written.hint": (
        "Edit around that value, or have the code read it from its variable.",
        "请避开该值进行编辑，或让代码从对应的变量读取它。",
    ),
    "chat_write": ("/reins write FOLDER", "/reins write 文件夹"),
    "chat_unwrite": ("/reins unwrite FOLDER", "/reins unwrite 文件夹"),
    "writable": ("Also writable: {path}", "另可写入：{path}"),
    "added": (
        "This session may now write {path}, and its changes there are checkpointed. /reins unwrite takes that back.",
        "本会话现在可以写入 {path}，其中的改动会保存检查点。可用 /reins unwrite 撤销。",
    ),
    "removed": (
        "Later calls may no longer write {path}. A job or terminal that is already running still can.",
        "之后的调用不能再写入 {path}。已在运行的任务或终端仍然可以。",
    ),
    "not_added": ("{path} was not made writable in this session.", "{path} 并未在本会话中设为可写。"),
    "not_added.hint": (
        "/reins lists the writable folders. One from the settings is removed there, under [sandbox] writable.",
        "/reins 会列出可写文件夹。来自设置的文件夹请在 [sandbox] writable 中删除。",
    ),
    "folder_too_wide": ("{path} is too wide to be made writable.", "{path} 范围太大，不能设为可写。"),
    "folder_too_wide.hint": ("Name a project's own folder.", "请指定某个项目自己的文件夹。"),
    "folder_guarded": (
        "{path} holds credentials or DSH's own files, so it cannot be made writable.",
        "{path} 存有凭据或 DSH 自身的文件，不能设为可写。",
    ),
    "no_folder": ("{path} is not a folder.", "{path} 不是文件夹。"),
}
