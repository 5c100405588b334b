from dsh_reins.locale import Table

_ANOTHER_HOME = ("Name another home with --home or DSH_HOME.", "请用 --home 或 DSH_HOME 指定其他主目录。")

TEXTS: Table = {
    "no_version": (
        "{path} does not answer `--version` as DSH does: {error}",
        "{path} 没有像 DSH 那样响应 `--version`：{error}",
    ),
    "no_version.hint": ("Mend that DSH, or name another with --dsh.", "请修复该 DSH，或用 --dsh 指定另一个。"),
    "no_runtime": (
        "There is no `dsh` on PATH, and no embedded DSH for this system.",
        "PATH 中没有 `dsh`，当前系统也没有可用的内置 DSH。",
    ),
    "no_runtime.hint": (
        "Install DSH 0.2 or later, or name yours with --dsh.",
        "请安装 DSH 0.2 或更高版本，或用 --dsh 指定已有的 DSH。",
    ),
    "bad_runtime": ("The embedded DSH is damaged: {error}", "内置 DSH 已损坏：{error}"),
    "bad_runtime.hint": (
        "Install dsh-reins again with pip's --force-reinstall.",
        "请用 pip 的 --force-reinstall 重新安装 dsh-reins。",
    ),
    "no_such_dsh": ("{path} is not a program that can be run.", "{path} 不是可运行的程序。"),
    "no_such_dsh.hint": ("Give --dsh the path of the `dsh` command.", "请向 --dsh 提供 `dsh` 命令的路径。"),
    "no_url": ("DSH did not start. It printed:\n{output}", "DSH 未能启动。其输出为：\n{output}"),
    "too_large": (
        "{path} is over {limit} bytes, more than Reins reads of a profile file.",
        "{path} 超过 {limit} 字节，超出了 Reins 读取配置档文件的上限。",
    ),
    "unreadable": ("Cannot read {path}: {error}", "无法读取 {path}：{error}"),
    "unreadable.hint": ("It was left as it is. Correct it and try again.", "该文件未被改动。请修正后重试。"),
    "bad_yaml": ("Cannot read {path}, line {line}: {error}.", "无法读取 {path} 第 {line} 行：{error}。"),
    "bad_yaml.hint": ("It was left as it is. Correct it and try again.", "该文件未被改动。请修正后重试。"),
    "bad_package": (
        "{path} must be a JSON object in which dsh.profile.bundles lists names and dependencies maps names to versions.",
        "{path} 必须是 JSON 对象，其中 dsh.profile.bundles 是名称列表，dependencies 是名称到版本的映射。",
    ),
    "bad_package.hint": ("It was left as it is. Correct it and try again.", "该文件未被改动。请修正后重试。"),
    "bad_patch": (
        "{path} must be a YAML list of rows; DSH will not start with it.",
        "{path} 必须是由条目组成的 YAML 列表，否则 DSH 无法启动。",
    ),
    "bad_patch.hint": (
        "It was left as it is. With no rows, it must hold `[]`.",
        "该文件未被改动。没有条目时，内容应为 `[]`。",
    ),
    "locked": (
        "Another program is changing this profile and holds {path}.",
        "另一个程序正在修改此配置档，并持有 {path}。",
    ),
    "locked.hint": (
        "Try again when it is done. If no DSH or pnpm is running, delete that file.",
        "请等它结束后重试。若没有 DSH 或 pnpm 在运行，可删除该文件。",
    ),
    "help_up": (
        "Install or refresh Reins, then run DSH Web until Ctrl-C. It prints the address to open.\n\n\b\nExamples:\n  reins up\n  reins up --no-open --port 8080\n  reins up -- --host 10.0.0.7",
        "安装或更新 Reins，然后运行 DSH Web 并输出访问地址，按 Ctrl-C 停止。\n\n\b\n示例：\n  reins up\n  reins up --no-open --port 8080\n  reins up -- --host 10.0.0.7",
    ),
    "help_install": (
        "Add Reins to a DSH profile and switch it on, so that plain `dsh` runs with it. --yes also replaces a saved permission default with the Reins mode.\n\n\b\nExamples:\n  reins install\n  reins install --profile headless",
        "把 Reins 装入 DSH 配置档并启用，之后直接运行 `dsh` 也会带上它。--yes 还会把已保存的默认权限改为 Reins 模式。\n\n\b\n示例：\n  reins install\n  reins install --profile headless",
    ),
    "help_uninstall": (
        "Take Reins out of a DSH profile. Your sessions and settings stay.\n\n\b\nExample:\n  reins uninstall --profile sdk",
        "从 DSH 配置档移除 Reins，会话和设置都会保留。\n\n\b\n示例：\n  reins uninstall --profile sdk",
    ),
    "help_doctor": (
        "Report each part's health, and how to mend each fault. Changes nothing. Exits with 1 if a part fails.\n\n\b\nExample:\n  reins doctor --profile headless --json",
        "报告各部分的状态及每个故障的解决办法，不做任何改动。有故障时退出码为 1。\n\n\b\n示例：\n  reins doctor --profile headless --json",
    ),
    "help_completion": (
        'Print a completion script for a shell (default: yours). Load it from the shell\'s start-up file.\n\n\b\nExamples:\n  eval "$(reins completion bash)"\n  reins completion fish | source\n  reins completion powershell | Out-String | Invoke-Expression',
        '输出 shell 补全脚本（默认为当前 shell），可在 shell 的启动文件中加载。\n\n\b\n示例：\n  eval "$(reins completion bash)"\n  reins completion fish | source\n  reins completion powershell | Out-String | Invoke-Expression',
    ),
    "help_dsh": (
        "The DSH to use (default: `dsh` on PATH, else the embedded one).",
        "要使用的 DSH（默认为 PATH 中的 `dsh`，其次是内置的）。",
    ),
    "help_no_open": ("Do not open a browser.", "不打开浏览器。"),
    "help_port": ("The port to listen on; 0 picks a free one.", "监听端口；0 表示自动选择空闲端口。"),
    "help_patch": ("An extra DSH patch file for this run. Repeatable.", "仅用于本次运行的 DSH 补丁文件，可多次指定。"),
    "help_no_question": ("For scripts; this command asks nothing.", "便于脚本使用；此命令不会询问。"),
    "which_shell": ("Name a shell: {shells}.", "请指定 shell：{shells}。"),
    "run": ("Run `{command}`.", "请运行 `{command}`。"),
    "remedy": ("→ {remedy}", "→ {remedy}"),
    "no_profile": ("DSH could not make the profile “{name}”: {error}", "DSH 无法创建配置档“{name}”：{error}"),
    "no_profile.hint": (
        "Name a profile that exists, or one that DSH ships: web, sdk or headless.",
        "请指定已有的配置档，或 DSH 自带的 web、sdk、headless。",
    ),
    "no_desktop": ("The desktop app has not made its profile, {path}.", "桌面应用尚未创建它的配置档 {path}。"),
    "no_desktop.hint": ("Open the app once, quit it, and try again.", "请先打开一次桌面应用，退出后再试。"),
    "desktop_open": (
        "The desktop app is running (process {pid}) and owns this profile.",
        "桌面应用正在运行（进程 {pid}），并占用此配置档。",
    ),
    "desktop_open.hint": (
        "Quit it from its menu or tray icon, as closing the window only hides it, and try again.",
        "请从菜单或托盘图标退出应用（关闭窗口只会隐藏它），然后重试。",
    ),
    "not_web": ("“{profile}” is not a profile that serves DSH Web.", "“{profile}”不是提供 DSH Web 的配置档。"),
    "not_web.hint": (
        "Run `reins install --profile {profile}`, then start that profile as you usually do.",
        "请运行 `reins install --profile {profile}`，再按平常的方式启动该配置档。",
    ),
    "cannot_edit": (
        "Cannot take `{entry}` out of {path} without disturbing the rest.",
        "无法在不影响其余内容的前提下从 {path} 中移除 `{entry}`。",
    ),
    "cannot_edit.hint": (
        "It was left as it is. Delete that entry by hand and try again.",
        "该文件未被改动。请手动删除该项后重试。",
    ),
    "installed": (
        "Reins is installed in the {profile} profile ({path}). A DSH that is running gets this version when it restarts.",
        "Reins 已装入 {profile} 配置档（{path}）。正在运行的 DSH 重启后即使用此版本。",
    ),
    "current": (
        "Reins is up to date in the {profile} profile ({path}).",
        "{profile} 配置档（{path}）中的 Reins 已是最新。",
    ),
    "uninstalled": (
        "Reins is out of the {profile} profile. Sessions that used the reins mode now open in workspace-write.",
        "已从 {profile} 配置档移除 Reins。原先使用 reins 模式的会话将以 workspace-write 打开。",
    ),
    "default_restored": ("The permission default that you had saved before is back.", "已恢复你之前保存的默认权限。"),
    "repair_removed": (
        "The web page repair went with it. DSH from npm and the desktop app do not need it; the Python wheel's page does.",
        "网页修复也已一并移除。npm 版 DSH 和桌面应用不需要它，Python 安装包的页面则需要。",
    ),
    "state_kept": ("Reins' own settings and records are still in {path}.", "Reins 自己的设置和记录仍保留在 {path}。"),
    "key_kept": ("The key to its snapshots is still in {path}.", "其快照的密钥仍保留在 {path}。"),
    "change_default": (
        "You have saved {name} as the permission default. Use the reins mode for new sessions instead?",
        "你已把 {name} 保存为默认权限。要让新会话改用 reins 模式吗？",
    ),
    "mode_ours": ("New sessions start in the reins mode.", "新会话将使用 reins 模式。"),
    "mode_saved": ("New sessions start in {name}, your saved default.", "新会话将使用你保存的默认权限 {name}。"),
    "mode_saved.hint": (
        "Only the hard guard applies there. For review, choose Reins as the default in DSH's settings, or run `reins install --yes` for this profile.",
        "该模式下只有硬性防护生效。如需审查，请在 DSH 设置中把 Reins 设为默认，或对此配置档运行 `reins install --yes`。",
    ),
    "mode_set": ("New sessions start in {name}, as set in {path}.", "新会话将使用 {path} 中设置的 {name}。"),
    "mode_set.hint": (
        "Only the hard guard applies there. For review, remove that setting, or choose Reins in a session's permission menu.",
        "该模式下只有硬性防护生效。如需审查，请删除该设置，或在会话的权限菜单中选择 Reins。",
    ),
    "mode_variable": (
        "New sessions start in {name}, because DSH_PERMISSION_MODE is set.",
        "由于设置了 DSH_PERMISSION_MODE，新会话将使用 {name}。",
    ),
    "mode_variable.hint": (
        "Only the hard guard applies there. For review, unset it.",
        "该模式下只有硬性防护生效。如需审查，请取消该环境变量。",
    ),
    "mode_bad_variable": (
        "DSH_PERMISSION_MODE is “{name}”, and DSH takes only read-only, workspace-write or danger-full-access there.",
        "DSH_PERMISSION_MODE 的值是“{name}”，而 DSH 只接受 read-only、workspace-write 或 danger-full-access。",
    ),
    "mode_bad_variable.hint": ("Unset it to get the reins mode.", "取消该环境变量即可使用 reins 模式。"),
    "mode_expression": (
        "A `!!js` expression in {path} chooses the mode of new sessions.",
        "新会话的模式由 {path} 中的 `!!js` 表达式决定。",
    ),
    "mode_expression.hint": (
        "For review by default, remove that `defaultPreset`.",
        "如需默认审查，请删除该 `defaultPreset`。",
    ),
    "mode_dangling": (
        "{path} has `defaultPreset: reins`, which DSH checks before Reins loads, so it will have no permission menu.",
        "{path} 中写有 `defaultPreset: reins`，而 DSH 会在 Reins 加载前检查它，导致权限菜单不可用。",
    ),
    "mode_dangling.hint": (
        "Delete that line. With no default named, new sessions get the reins mode.",
        "请删除该行。不指定默认值时，新会话即使用 reins 模式。",
    ),
    "mode_off": (
        "Reins is switched off in {path}, so no tool call is checked.",
        "Reins 已在 {path} 中被关闭，不会检查任何工具调用。",
    ),
    "mode_off.hint": (
        "Switch it on in DSH's Plugins page, or run `reins install` for this profile.",
        "请在 DSH 的插件页面中开启，或对此配置档运行 `reins install`。",
    ),
    "older_home": (
        "{path} was last used by DSH {old}. DSH {new} would migrate it, and the older one may not read it afterwards.",
        "{path} 上次由 DSH {old} 使用。DSH {new} 会迁移其中的数据，之后旧版本可能无法再读取。",
    ),
    "older_home.hint": (
        "Run your own DSH with `reins up --dsh PATH`, use another home with --home, or back this one up and pass --yes.",
        "可用 `reins up --dsh PATH` 运行你自己的 DSH，用 --home 换一个主目录，或先备份再加上 --yes。",
    ),
    "too_old": (
        "{path} is DSH {version}, and Reins needs DSH {needed} or later.",
        "{path} 是 DSH {version}，而 Reins 需要 DSH {needed} 或更高版本。",
    ),
    "too_old.hint": (
        "Upgrade DSH. Or run `reins up --yes`, which starts the embedded DSH in a home of its own and leaves yours as it is.",
        "请升级 DSH。也可运行 `reins up --yes`，它会在单独的主目录中启动内置 DSH，不改动你现有的主目录。",
    ),
    "too_old_home": (
        "{path} was last used by DSH {version}, and Reins needs DSH {needed} or later.",
        "{path} 上次由 DSH {version} 使用，而 Reins 需要 DSH {needed} 或更高版本。",
    ),
    "too_old_home.hint": (
        "Upgrade DSH. Or run `reins up --yes`, which starts the embedded DSH in a home of its own and leaves this one as it is.",
        "请升级 DSH。也可运行 `reins up --yes`，它会在单独的主目录中启动内置 DSH，不改动此主目录。",
    ),
    "offer_embedded": (
        "{reason} Start the embedded DSH {new} in a new home, {path}? Nothing in {old} will change.",
        "{reason}要在新的主目录 {path} 中启动内置的 DSH {new} 吗？{old} 中的内容不会有任何改动。",
    ),
    "home_beside": (
        "Your DSH is too old for Reins, so this is the embedded DSH {version} in {path}. Give that path to other `reins` commands with --home.",
        "你的 DSH 版本过旧，因此现在运行的是内置的 DSH {version}，主目录为 {path}。运行其他 `reins` 命令时，请用 --home 指定该路径。",
    ),
    "offer_sandbox": (
        "DSH needs bubblewrap to run shell commands in a sandbox, and it is not installed. Run `{command}` now?",
        "DSH 需要 bubblewrap 才能在沙箱中运行 shell 命令，但它尚未安装。现在运行 `{command}` 吗？",
    ),
    "sandbox_not_installed": ("bubblewrap was not installed: {error}", "未能安装 bubblewrap：{error}"),
    "files_gone": (
        "Reins was moved or changed while DSH was running, and cannot load this part: {error}.",
        "Reins 在 DSH 运行期间被移动或更改，无法加载这一部分：{error}。",
    ),
    "files_gone.hint": (
        "Run `reins install` from where it is now. In a moved virtual environment, type `python -m dsh_reins` for `reins`, with that environment's Python.",
        "请从它现在的位置运行 `reins install`。若移动的是虚拟环境，请用其中的 Python，以 `python -m dsh_reins` 代替 `reins`。",
    ),
    "read_only_disk": ("{path} is on a read-only disk.", "{path} 位于只读磁盘上。"),
    "read_only_disk.hint": (
        "Mount it for writing, or name another home with --home or DSH_HOME.",
        "请以可写方式挂载，或用 --home 或 DSH_HOME 指定其他主目录。",
    ),
    "not_yours": (
        "{path} belongs to {owner}, so you cannot change it. Running Reins or DSH with sudo can cause this.",
        "{path} 属于 {owner}，你无法修改它。用 sudo 运行过 Reins 或 DSH 会导致这种情况。",
    ),
    "not_yours.hint": ("If this home is yours, run `{command}`.", "如果这是你的主目录，请运行 `{command}`。"),
    "as_root": (
        "You are root, and {path} is for {owner}, who cannot use files that root writes there. Afterwards, run `{command}`.",
        "你正以 root 身份运行，而 {path} 属于 {owner}，该用户无法使用 root 写入的文件。完成后请运行 `{command}`。",
    ),
    "move_home": ("{reason} Go on?", "{reason}是否继续？"),
    "crashed": (
        "DSH has died {count} times in a row, last with status {status}.",
        "DSH 已连续 {count} 次意外退出，最后一次的状态码为 {status}。",
    ),
    "crashed.hint": (
        "What it printed is above. `reins status` lists the interrupted work.",
        "其输出见上文。`reins status` 会列出被中断的工作。",
    ),
    "restarting": (
        "DSH died (status {status}). Starting it again in {seconds} s. Interrupted work waits on the Reins page until you resume it.",
        "DSH 意外退出（状态码 {status}），将在 {seconds} 秒后重新启动。被中断的工作会留在 Reins 页面，等你继续。",
    ),
    "stays_down": ("DSH is down, and stays down. {reason}", "DSH 已停止，不会再自动启动。{reason}"),
    "no_start": (
        "DSH did not come up (status {status}); what it printed is above.",
        "DSH 未能正常启动（状态码 {status}），其输出见上文。",
    ),
    "no_start.hint": (
        "Run `reins doctor`. If a plugin may be the cause, `reins plugins bisect` finds it.",
        "请运行 `reins doctor`。若怀疑是插件所致，可用 `reins plugins bisect` 查找。",
    ),
    "hung": ("DSH did not finish starting, so it was stopped.", "DSH 迟迟未能完成启动，已将其停止。"),
    "hung.hint": (
        "Run `reins doctor`. If a plugin may be the cause, `reins plugins bisect` finds it.",
        "请运行 `reins doctor`。若怀疑是插件所致，可用 `reins plugins bisect` 查找。",
    ),
    "port_taken": ("DSH's port is taken, perhaps by another DSH.", "DSH 的端口已被占用，可能是另一个 DSH。"),
    "port_taken.hint": (
        "`reins ports --all` shows who holds it; `reins up --port 0` picks a free one.",
        "`reins ports --all` 可查看占用者；`reins up --port 0` 会自动选择空闲端口。",
    ),
    "state_ok": ("ok", "正常"),
    "state_warn": ("warn", "注意"),
    "state_fail": ("FAIL", "故障"),
    "row_home": ("Home", "主目录"),
    "row_runtime": ("Runtime", "运行时"),
    "row_sandbox": ("Sandbox", "沙箱"),
    "row_bundle": ("Bundle", "插件包"),
    "row_worker": ("Worker", "工作进程"),
    "row_mode": ("Permission mode", "权限模式"),
    "row_key": ("API key", "API 密钥"),
    "home_missing": ("{path} does not exist yet.", "{path} 尚不存在。"),
    "disk_full": ("DSH could not start, because the disk is full.", "磁盘已满，DSH 无法启动。"),
    "disk_full.hint": ("Free some space, and try again.", "请腾出一些空间后重试。"),
    "home_full": ("The disk that holds {path} is full.", "{path} 所在的磁盘已满。"),
    "home_full.hint": ("Free some space, and try again.", "请腾出一些空间后重试。"),
    "home_no_folder": ("{path} is a file or a broken link, not a folder.", "{path} 是文件或失效的链接，不是文件夹。"),
    "home_no_folder.hint": _ANOTHER_HOME,
    "home_not_utf8": (
        "DSH cannot use {path}, because its name is not UTF-8.",
        "{path} 的名称不是 UTF-8 编码，DSH 无法使用。",
    ),
    "home_not_utf8.hint": _ANOTHER_HOME,
    "home_unusable": (
        "You need to read and write {path}, and its permissions forbid that.",
        "需要读写 {path}，但其权限不允许。",
    ),
    "home_unusable.hint": (
        "Change its permissions, or name another home with --home or DSH_HOME.",
        "请修正其权限，或用 --home 或 DSH_HOME 指定其他主目录。",
    ),
    "runtime_embedded": ("DSH {version}, embedded", "DSH {version}（内置）"),
    "runtime_own": ("DSH {version} at {path}", "DSH {version}（{path}）"),
    "sandbox_ok": ("{name} confines what commands write.", "{name} 会限制命令的写入范围。"),
    "sandbox_windows": (
        "DSH confines writes with Windows access lists, which it rates as partial.",
        "DSH 通过 Windows 访问控制列表限制写入，其防护并不完整。",
    ),
    "sandbox_missing": ("{program} is not installed", "未安装 {program}"),
    "sandbox_broken": ("{program} fails: {error}", "{program} 运行失败：{error}"),
    "sandbox_none": (
        "There is no OS sandbox ({cause}). DSH refuses every shell command that should be confined, so each runs only if allowed full access.",
        "没有可用的系统沙箱（{cause}）。DSH 会拒绝所有本应受限的 shell 命令，每条命令只有获得完全访问权限后才能运行。",
    ),
    "sandbox_landlock": (
        "The bubblewrap sandbox is unavailable ({cause}). DSH tries Landlock instead; on a kernel without it, it refuses every shell command that should be confined.",
        "bubblewrap 沙箱不可用（{cause}）。DSH 会改用 Landlock；若内核不支持，它会拒绝所有本应受限的 shell 命令。",
    ),
    "sandbox_sysctl": (
        "Let programs make user namespaces, for the whole system: `{command}`.",
        "请允许程序创建用户命名空间（对整个系统生效）：`{command}`。",
    ),
    "sandbox_container": (
        "bubblewrap must be allowed to make namespaces, which containers and WSL 1 forbid by default. In Docker, start the container with `--privileged`.",
        "bubblewrap 需要创建命名空间，而容器和 WSL 1 默认不允许。在 Docker 中，请用 `--privileged` 启动容器。",
    ),
    "sandbox_path": (
        "Put /usr/bin and /bin on PATH: DSH tests the sandbox by running `true` in it.",
        "请把 /usr/bin 和 /bin 加入 PATH：DSH 通过在沙箱中运行 `true` 来检测沙箱。",
    ),
    "sandbox_seatbelt": (
        "Start DSH from an ordinary terminal with /usr/bin on PATH: macOS does not nest sandboxes.",
        "请在 PATH 含 /usr/bin 的普通终端中启动 DSH：macOS 不支持嵌套沙箱。",
    ),
    "bundle_ok": ("Installed and on in the {profile} profile.", "已装入 {profile} 配置档并已启用。"),
    "bundle_absent": ("Reins is not installed in the {profile} profile.", "{profile} 配置档中未安装 Reins。"),
    "bundle_bom": (
        "The {profile} profile's package.json begins with a BOM, which DSH cannot read.",
        "{profile} 配置档的 package.json 以 BOM 开头，DSH 无法读取。",
    ),
    "bundle_off": (
        "Reins is switched off in the {profile} profile, so no tool call is checked.",
        "{profile} 配置档中的 Reins 已被关闭，不会检查任何工具调用。",
    ),
    "bundle_stale": (
        "The copy in the {profile} profile is damaged, or from another version of Reins.",
        "{profile} 配置档中的副本已损坏，或来自其他版本的 Reins。",
    ),
    "bundle_unrepaired": (
        "The {profile} profile lacks the repair that the page of DSH's Python wheel needs.",
        "{profile} 配置档缺少 DSH Python 安装包页面所需的修复。",
    ),
    "worker_ok": ("Starts and answers ({path}).", "可以启动并响应（{path}）。"),
    "worker_fault": (
        "It does not start, so DSH refuses every tool call: {error}",
        "无法启动，因此 DSH 会拒绝所有工具调用：{error}",
    ),
    "worker_unnamed": ("the bundle's manifest names no worker", "插件包的清单中没有指定工作进程"),
    "key_ok": ("Found.", "已找到。"),
    "no_key": ("No DeepSeek API key was found.", "未找到 DeepSeek API 密钥。"),
    "no_key.hint": (
        "Enter one in DSH Web under Settings → Models, or set DEEPSEEK_API_KEY. `reins demo` needs none.",
        "请在 DSH Web 的“设置 → 模型”中填写，或设置 DEEPSEEK_API_KEY。`reins demo` 无需密钥。",
    ),
}
