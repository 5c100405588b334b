"""`reins doctor --try`."""

from dsh_reins.locale import Table

TEXTS: Table = {
    "help": (
        "Run each capability once on your DSH, in a throw-away home. It needs no key.",
        "在临时主目录中，用你的 DSH 把每项功能运行一次。无需密钥。",
    ),
    "trying": ("Trying: {part}…", "正在试用：{part}…"),
    "unexpected": ("It did not work. Reins saw: {seen}", "未能正常工作。Reins 看到的是：{seen}"),
    "send": (
        "Please put this output in a report to the Reins project. It holds nothing from your own DSH home.",
        "请把这段输出反馈给 Reins 项目。其中不含你自己的 DSH 主目录中的任何内容。",
    ),
    "system": ("System", "系统"),
    "versions": (
        "Reins {reins}, DSH {dsh}, Python {python}, {system}",
        "Reins {reins}，DSH {dsh}，Python {python}，{system}",
    ),
    "start": ("DSH Web", "DSH Web"),
    "review": ("Review", "审查"),
    "review_works": (
        "A plain command ran, and a search of the home folder was refused.",
        "普通命令已执行，对主目录的搜索被拒绝。",
    ),
    "undo": ("Undo", "撤销"),
    "undo_works": ("A file that a script emptied came back.", "被脚本清空的文件已恢复。"),
    "sandbox": ("Sandbox", "沙箱"),
    "sandbox_works": ("A test could not read an SSH key.", "测试代码读不到 SSH 密钥。"),
    "no_sandbox": ("The tight sandbox is off here. {why}", "此处未启用严格沙箱。{why}"),
    "unattended": ("Unattended runs", "无人值守"),
    "unattended_works": (
        "A run outlived a provider's error, and is listed.",
        "任务挺过了模型服务的错误，并已列入状态页。",
    ),
    "ports": ("Ports", "端口"),
    "ports_works": ("A server was traced to its call and stopped.", "已查到服务来自哪个调用，并将其停止。"),
    "handoff": ("Handoff", "交接"),
    "handoff_works": ("A rule reached the next session.", "规则已带到新会话。"),
    "aside": ("Asides", "旁问"),
    "aside_works": ("A side question was answered, and could not write.", "旁问得到了回答，且无法写入文件。"),
    "plugins": ("Plugins", "插件"),
    "plugins_works": ("A plugin that crashes DSH was caught.", "已发现一个会使 DSH 崩溃的插件。"),
}
