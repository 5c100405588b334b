from dsh_reins.locale import Table

TEXTS: Table = {
    "help": (
        "Run a tool-only plugin in a process of its own.\n\nIts exit, endless loop or late throw then costs one tool error instead of DSH. A plugin that needs more than tools is refused.\n\n\b\nExamples:\n  reins plugins isolate my-plugin\n  reins plugins isolate my-plugin --undo",
        "让只提供工具的插件在独立进程中运行。\n\n此后它退出、死循环或延迟抛错，只会造成一次工具错误，不再拖垮 DSH。除工具外还有其他需求的插件会被拒绝。\n\n\b\n示例：\n  reins plugins isolate my-plugin\n  reins plugins isolate my-plugin --undo",
    ),
    "help_undo": ("Run it in DSH's own process again.", "让它回到 DSH 自身的进程中运行。"),
    "help_timeout": (
        "How long a call may take, for tools that set no limit of their own (300).",
        "单次调用的时限，适用于未自带时限的工具（默认 300）。",
    ),
    "help_stall": (
        "How long it may block its process before that counts as an endless loop (15).",
        "阻塞进程多久即视为死循环（默认 15）。",
    ),
    "done": ("{name} is isolated. Its tools: {tools}", "已隔离 {name}。它的工具：{tools}"),
    "to_undo": (
        "To undo: reins plugins isolate {name} --undo{option}",
        "撤销：reins plugins isolate {name} --undo{option}",
    ),
    "still_off": (
        "It is still switched off. Switch it on in DSH's Plugins page or, if it was set aside, run `reins plugins restore {name}{option}`.",
        "它目前仍处于停用状态。请在 DSH 的插件页面启用；若是被搁置的，请运行 `reins plugins restore {name}{option}`。",
    ),
    "shown_off": (
        "DSH's Plugins page now shows its components as off. Switching one on there ends its isolation.",
        "DSH 的插件页面会把它的组件显示为已关闭。在那里重新开启某个组件，即会解除其隔离。",
    ),
    "listed": ("{health}, isolated", "{health}，已隔离"),
    "undone": ("{name} runs in DSH's own process again.", "{name} 已回到 DSH 自身的进程中运行。"),
    "not_isolated": ("{name} is not isolated in the profile “{profile}”.", "{name} 在配置“{profile}”中并未被隔离。"),
    "not_isolated.hint": ("`reins plugins list` shows which are.", "可用 `reins plugins list` 查看哪些插件已被隔离。"),
    "broken": ("{name} cannot be isolated. {cause}", "无法隔离 {name}。{cause}"),
    "broken.hint": (
        "Nothing was changed. `reins plugins check {name}` tells whether it works at all.",
        "未做任何改动。可用 `reins plugins check {name}` 确认它本身是否可用。",
    ),
    "no_start": ("With {name} isolated, DSH does not start. {cause}", "隔离 {name} 后 DSH 无法启动。{cause}"),
    "no_start.hint": (
        "Nothing was changed. `reins plugins bisect` finds what is at fault.",
        "未做任何改动。可用 `reins plugins bisect` 找出原因。",
    ),
    "unfit": ("{name} cannot be isolated: {reasons}.", "无法隔离 {name}：{reasons}。"),
    "unfit.hint": (
        "Nothing was changed. Only a plugin that adds tools, and nothing else, works in another process.",
        "未做任何改动。只有仅提供工具的插件才能在独立进程中运行。",
    ),
    "and": ("{first}; {second}", "{first}；{second}"),
    "has_browser": ("it has a browser half", "它带有浏览器端代码"),
    "changes_row": ("its patch changes the row {id}, which is not its own", "它的补丁修改了不属于它的条目 {id}"),
    "row_without_id": (
        "its row for {module} has no id, so it cannot be kept out of DSH's process",
        "它加载 {module} 的条目没有 id，无法阻止其在 DSH 进程中运行",
    ),
    "is_group": (
        "its row {id} is a group, or rearranges DSH's services",
        "它的条目 {id} 是一个分组，或改动了 DSH 的服务",
    ),
    "forced_on": (
        "a patch file of yours runs its row {id} in DSH's own process",
        "你的补丁文件让它的条目 {id} 在 DSH 自身的进程中运行",
    ),
    "needs_service": ("it uses the service “{name}”", "它用到了服务“{name}”"),
    "needs_event": ("it listens to the event “{name}”", "它监听了事件“{name}”"),
    "needs_feature": ("it calls {name}", "它调用了 {name}"),
    "provides": ("other plugins use its service “{name}”", "其他插件用到了它提供的服务“{name}”"),
    "no_tools": ("it registers no tool", "它没有注册任何工具"),
    "no_rows": ("it has no row that runs", "它没有处于启用状态的条目"),
}
