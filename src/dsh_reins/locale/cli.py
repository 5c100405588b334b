from dsh_reins.locale import Table

TEXTS: Table = {
    "about": (
        "Leave DeepSeek Harness (DSH) working, and walk away.\n\n\b\nExamples:\n  reins up      start DSH Web under Reins\n  reins demo    try everything, with no API key",
        "让 DeepSeek Harness（DSH）自己干活，你尽可走开。\n\n\b\n示例：\n  reins up      在 Reins 下启动 DSH Web\n  reins demo    无需 API 密钥即可体验全部功能",
    ),
    "up": ("Start DSH Web under Reins.", "在 Reins 下启动 DSH Web。"),
    "demo": ("Try every capability, with no API key.", "体验全部功能，无需 API 密钥。"),
    "install": ("Add Reins to a DSH profile.", "把 Reins 装入 DSH 配置档。"),
    "uninstall": ("Take Reins out of a DSH profile.", "从 DSH 配置档移除 Reins。"),
    "doctor": ("Report each part's health. Changes nothing.", "报告各部分的状态，不做任何改动。"),
    "review": ("See how tool calls are judged.", "查看工具调用如何被审查。"),
    "ports": ("Show who holds each port, and free one.", "查看端口被谁占用，并释放端口。"),
    "rules": ("Show a session's standing rules.", "查看会话的长期规则。"),
    "handoff": ("Show handoff chains and briefs.", "查看交接链和交接简报。"),
    "sessions": ("Find and set aside damaged session data.", "查找并隔离损坏的会话数据。"),
    "plugins": ("Check, add and roll back DSH plugins.", "检查、安装和回滚 DSH 插件。"),
    "completion": ("Print a shell completion script.", "输出 shell 补全脚本。"),
    "home": ("The DSH home (default: $DSH_HOME, else ~/.dsh).", "DSH 主目录（默认 $DSH_HOME，其次 ~/.dsh）。"),
    "profile": ("The DSH profile (default: web).", "DSH 配置档（默认 web）。"),
    "json": ("Print one JSON document.", "只输出一个 JSON 文档。"),
    "yes": ("Go ahead without asking.", "不再询问，直接执行。"),
    "help": ("Show this help.", "显示本帮助。"),
    "version": ("Show the version.", "显示版本。"),
    "unconfirmed": ("Nobody can answer here: {question}", "此处无法询问：{question}"),
    "unconfirmed.hint": ("Pass --yes to go ahead.", "加上 --yes 以继续。"),
    "declined": ("Nothing was changed.", "未做任何改动。"),
}
