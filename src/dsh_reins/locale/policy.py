from dsh_reins.locale import Table

TEXTS: Table = {
    "effect_read": ("reads {target}", "读取 {target}"),
    "effect_read_tree": ("reads all of {target}", "读取 {target} 下的全部内容"),
    "effect_search": ("searches {target}", "搜索 {target}"),
    "effect_write": ("writes {target}", "写入 {target}"),
    "effect_write_tree": ("writes throughout {target}", "改写 {target} 下的内容"),
    "effect_delete": ("deletes {target}", "删除 {target}"),
    "effect_delete_tree": ("deletes {target} and all in it", "删除 {target} 及其全部内容"),
    "effect_run": ("runs {target}", "运行 {target}"),
    "effect_network": ("uses the network ({target})", "访问网络（{target}）"),
    "effect_signal": ("signals the process {target}", "向进程 {target} 发送信号"),
    "effect_unknown": ("does something not understood ({target})", "执行无法识别的操作（{target}）"),
    "in_script": ("{reason} It is in {script}.", "{reason}出处：{script}。"),
    "and_more": ("The same holds for {count} more.", "另有 {count} 处同类情况。"),
    # Allowed.
    "read-only": ("It only reads.", "只读操作。"),
    "query": ("It only reads from the network.", "只从网络读取信息。"),
    "workspace-write": ("It changes only the workspace or a temp folder.", "只改动工作区或临时目录。"),
    "local-git": ("It is a local git change that loses nothing.", "这是本地 git 操作，不会丢失任何内容。"),
    "project": ("It runs the project's own code inside the sandbox.", "在沙箱内运行项目自身的代码。"),
    "contained": (
        "The sandbox holds it, and what it changes can be undone.",
        "它在沙箱内运行，所做的改动可以撤销。",
    ),
    "session-tool": ("It changes only this session's own state.", "只改动本会话自身的状态。"),
    "cleared-code": ("This exact code was already approved.", "这段代码此前已获批准，内容未变。"),
    "user-allow": ("One of your rules allows it.", "你的规则允许此操作。"),
    # Refused.
    "wide-search": (
        "It would search all of {subject}, a whole disk or home folder.",
        "它会递归搜索 {subject}，范围是整个磁盘或主目录。",
    ),
    "wide-search.hint": (
        "Search the workspace or one specific folder, or ask the user where the file is. Only the user can open a path, with /reins allow PATH.",
        "请在工作区或某个具体目录中搜索，或询问用户文件在哪里。只有用户能用 /reins allow PATH 放开路径。",
    ),
    "destroys-outside": (
        "It would destroy {subject} and all in it, which is not a project or temp folder.",
        "它会递归破坏 {subject}，而该位置不属于项目目录或临时目录。",
    ),
    "destroys-outside.hint": (
        "Remove only what is inside the workspace or a temp folder (after `cd`, use `&&`), or ask the user to do it or to run /reins allow PATH.",
        "请只删除工作区或临时目录内的内容（`cd` 之后用 `&&` 连接），或请用户亲自操作、或运行 /reins allow PATH。",
    ),
    "empty-variable": (
        "If a variable were empty, it would destroy {subject} and all in it.",
        "一旦变量为空，它会递归破坏 {subject}。",
    ),
    "empty-variable.hint": (
        "Write the path out in full, or use ${{NAME:?}} so that an empty variable stops the command.",
        "请写出完整路径，或使用 ${{NAME:?}}，让命令在变量为空时中止。",
    ),
    "changes-reins": ("It would change Reins itself: {subject}.", "它会改动 Reins 自身：{subject}。"),
    "changes-reins.hint": (
        "Tell the user what you need; they can do it in their own terminal or on the Reins page.",
        "请把需求告诉用户，由用户在自己的终端或 Reins 页面中操作。",
    ),
    "too-large": ("The call is too large or too deeply nested to check.", "该调用过大或嵌套过深，无法检查。"),
    "too-large.hint": (
        "Split it into smaller, plainer commands, and write files with the write tool.",
        "请拆成更小、更简单的命令，写文件请用 write 工具。",
    ),
    "user-deny": (
        "The user's rule for “{subject}” refuses it. {reason}",
        "用户针对“{subject}”的规则拒绝了此操作。{reason}",
    ),
    "user-deny.hint": ("Go on without it, or ask the user to change that rule.", "请跳过此操作，或请用户修改该规则。"),
    # Sent to review.
    "user-review": (
        "The user's rule for “{subject}” asks for review. {reason}",
        "用户针对“{subject}”的规则要求审查。{reason}",
    ),
    "dsh-settings": ("It may change DSH's own settings: {subject}.", "它可能改动 DSH 自身的设置：{subject}。"),
    "dsh-access": (
        "It reaches for DSH's credentials or web API: {subject}.",
        "它会接触 DSH 的凭据或 Web 接口：{subject}。",
    ),
    "dsh-home": ("It reads DSH's own records: {subject}.", "它会读取 DSH 自身的记录：{subject}。"),
    "secret": ("It may touch a secret: {subject}.", "它可能接触机密信息：{subject}。"),
    "privilege": ("It runs with other privileges: {subject}.", "它会以其他权限运行：{subject}。"),
    "force-push": ("It overwrites or deletes on the remote: {subject}.", "它会覆盖或删除远端内容：{subject}。"),
    "publish": ("It publishes: {subject}.", "它会对外发布：{subject}。"),
    "loses-work": (
        "It may lose work that is not safely committed: {subject}.",
        "它可能丢失尚未妥善提交的工作：{subject}。",
    ),
    "rewrites-history": ("It rewrites local history: {subject}.", "它会改写本地提交历史：{subject}。"),
    "plants": (
        "It changes something that later runs outside the sandbox: {subject}.",
        "它改动的内容之后会在沙箱外运行：{subject}。",
    ),
    "outside": ("It changes {subject}, outside the workspace.", "它会改动工作区之外的 {subject}。"),
    "outside-argument": (
        "It hands a program {subject}, outside the workspace.",
        "它把工作区之外的 {subject} 交给了程序。",
    ),
    "link": (
        "It makes a link to {subject}, which is protected or outside the workspace.",
        "它会创建指向 {subject} 的链接，该位置受保护或在工作区之外。",
    ),
    "remote": ("It may change a remote service or a database: {subject}.", "它可能改动远程服务或数据库：{subject}。"),
    "calls-service": (
        "It runs project code that may change a remote service ({subject}).",
        "它运行的项目代码可能改动远程服务（{subject}）。",
    ),
    "signal": ("It signals other processes: {subject}.", "它会向其他进程发送信号：{subject}。"),
    "risky-script": (
        "It may do more than test, build, check or run locally: {subject}.",
        "它做的可能不只是测试、构建、检查或本地运行：{subject}。",
    ),
    "screened-code": (
        "It runs new code that may reach for processes, the network, secrets or deletion (“{subject}”).",
        "它运行的新代码可能涉及进程、网络、机密或删除（“{subject}”）。",
    ),
    "unseen-code": ("It runs code that cannot be seen beforehand: {subject}.", "它运行的代码无法事先查看：{subject}。"),
    "system": ("It may change the system: {subject}.", "它可能改动系统：{subject}。"),
    "skips-hooks": ("It commits without the project's checks.", "它会跳过项目的检查直接提交。"),
    "device": ("It opens a device or a network share: {subject}.", "它会打开设备或网络共享：{subject}。"),
    "private": (
        "It reads a program's own settings in the home folder, which often hold a key: {subject}.",
        "它会读取主目录下某个程序的配置，其中常含密钥：{subject}。",
    ),
    "large": ("It is too large to run unasked.", "该命令过大，不能直接放行。"),
    "wide-read": ("It reads widely outside the workspace: {subject}.", "它会大范围读取工作区之外的内容：{subject}。"),
    "network": ("It sends to or downloads from the network: {subject}.", "它会向网络发送数据或从网络下载：{subject}。"),
    "environment": (
        "It sets {subject}, which changes what programs run or reach.",
        "它设置了 {subject}，这会改变程序运行或访问的对象。",
    ),
    "other-project": (
        "It acts in a folder outside the workspace: {subject}.",
        "它在工作区之外的目录中操作：{subject}。",
    ),
    "schedule": ("It schedules work that starts later by itself.", "它会安排之后自动开始的任务。"),
    "mcp-tool": ("{subject} is served over MCP, outside the sandbox.", "{subject} 由 MCP 提供，在沙箱之外运行。"),
    "unknown-tool": ("No local rule knows the tool {subject}.", "本地规则不认识工具 {subject}。"),
    "bad-arguments": ("Its argument “{subject}” is missing or malformed.", "参数“{subject}”缺失或格式有误。"),
    "terminal": ("It is not clear what the terminal would make of this input.", "无法确定终端会如何处理这段输入。"),
    "not-understood": ("The local rules do not understand this part: {subject}", "本地规则无法理解这一部分：{subject}"),
    "unknown-program": ("No local rule covers this command: {subject}.", "没有本地规则涵盖此命令：{subject}。"),
    "unknown-path": ("A path is known only when it runs: {subject}.", "有路径要到运行时才能确定：{subject}。"),
    "unknown-argument": (
        "An argument is unfamiliar, or known only when it runs: {subject}.",
        "有参数无法识别，或要到运行时才能确定：{subject}。",
    ),
    "project-code": (
        "It would run project code with no sandbox: {subject}.",
        "它会在没有沙箱的情况下运行项目代码：{subject}。",
    ),
    "project-code.hint": (
        "Run it inside the sandbox, with any cache folder moved to /tmp or the workspace.",
        "请在沙箱内运行，并把缓存目录改到 /tmp 或工作区。",
    ),
    "production": ("It runs with production settings: {subject}.", "它会使用生产环境的配置运行：{subject}。"),
    "may-overwrite": (
        "It may overwrite files that cannot be brought back: {subject}.",
        "它可能覆盖无法恢复的文件：{subject}。",
    ),
    "no-answer": (
        "Git failed or was too slow, so Reins cannot tell what is uncommitted in {subject}.",
        "git 出错或响应过慢，Reins 无法判断 {subject} 中有哪些未提交的内容。",
    ),
    "own-work": (
        "It removes the agent's own uncommitted work, and the call is not contained: {subject}.",
        "它会删除智能体自己尚未提交的工作，且该调用未受完整隔离：{subject}。",
    ),
    "commits-users-work": (
        "It stages or commits changes that the agent is not known to have made: {subject}.",
        "它会暂存或提交并非智能体所做（或无法确认）的未提交改动：{subject}。",
    ),
    "commits-users-work.hint": (
        "Name the files that you changed, in both `git add` and `git commit`.",
        "请在 `git add` 和 `git commit` 中都写明你自己改动的文件。",
    ),
    "shares-credentials": (
        "It needs the user's logins or git settings, and also runs code that could use them: {subject}.",
        "它需要用户的登录凭据或 git 设置，同时还会运行可能用到它们的代码：{subject}。",
    ),
    "shares-credentials.hint": (
        "Run the part that needs the login in a call of its own.",
        "请把需要登录凭据的部分放到单独的调用中运行。",
    ),
    # Settings.
    "no_such_rule": (
        "Your settings no longer have that rule for “{rule}”.",
        "你的设置中已没有针对“{rule}”的这条规则。",
    ),
    "rule_project": (
        "the project “{path}” of rule {number} of [review] must be absolute or start with ~",
        "[review] 第 {number} 条规则的 project“{path}”必须是绝对路径或以 ~ 开头",
    ),
    "rule_shape": (
        "rule {number} of [review] needs either `command` or `tool`",
        "[review] 的第 {number} 条规则必须且只能给出 `command` 或 `tool` 之一",
    ),
    "rule_misses": (
        "rule {number} of [review] does not match its example “{example}”",
        "[review] 的第 {number} 条规则与其示例“{example}”不匹配",
    ),
    "rule_hits": (
        "rule {number} of [review] matches “{example}”, which it says it must not",
        "[review] 的第 {number} 条规则匹配了本不应匹配的“{example}”",
    ),
    "relative_path": (
        "“{path}” in [guard] allow must be absolute or start with ~",
        "[guard] allow 中的“{path}”必须是绝对路径或以 ~ 开头",
    ),
    "health": ("Settings", "设置"),
    "healthy": (
        "Your review rules: {rules}. Paths opened to the hard guard: {opened}.",
        "自定义审查规则 {rules} 条；已对硬性防护放开的路径 {opened} 个。",
    ),
    "narrowed": ("{reason} Until then, only plain reads run unasked.", "{reason} 在修正之前，只有单纯的读取无需询问。"),
    # The command line.
    "check": (
        "Show what the local rules say of a command. Nothing is run.\n\nExits with 1 when it would be refused.\n\n\b\nExample:\n  reins review check 'rm -rf build && git push'",
        "显示本地规则对某条命令的判定，不会运行任何内容。\n\n命令会被拒绝时，退出码为 1。\n\n\b\n示例：\n  reins review check 'rm -rf build && git push'",
    ),
    "batch": (
        "Judge recorded commands by the local rules, with no look at the disk.\n\nFILE (or - for stdin) is JSON Lines of id, shell, command, cwd, workspace and home. Each line gives one of id, verdict, rule and reason.\n\n\b\nExample:\n  reins review batch calls.jsonl --unconfined",
        "按本地规则判定已记录的命令，不查看磁盘。\n\nFILE（- 表示标准输入）为 JSON Lines，每行含 id、shell、command、cwd、workspace 和 home；每行输出 id、verdict、rule 和 reason。\n\n\b\n示例：\n  reins review batch calls.jsonl --unconfined",
    ),
    "unconfined": ("Judge as if there were no sandbox.", "按没有沙箱的情形判定。"),
    "as_contained": (
        "Judge as if the tight sandbox held the call and a checkpoint covered it.",
        "按调用受严格沙箱限制、且有检查点保护的情形判定。",
    ),
    "contained_or_unconfined": (
        "--contained and --unconfined cannot be used together.",
        "--contained 与 --unconfined 不能同时使用。",
    ),
    "shell": (
        "The command's shell (default: the one DSH uses here).",
        "命令所用的 shell（默认与 DSH 在本机使用的相同）。",
    ),
    "cwd": ("The folder that it runs in (default: the workspace).", "命令运行所在的目录（默认为工作区）。"),
    "workspace": ("The workspace (default: the current folder).", "工作区（默认为当前目录）。"),
    "verdict_allow": ("allow ({rule})", "允许（{rule}）"),
    "verdict_review": ("review ({rule})", "需审查（{rule}）"),
    "verdict_deny": ("deny ({rule})", "拒绝（{rule}）"),
    "bullet": ("  - {effect}", "  - {effect}"),
}
