from dsh_reins.locale import Table

TEXTS: Table = {
    # Help
    "help": (
        "Check, add and roll back DSH plugins. With no command, list them.\n\n\b\nExamples:\n  reins plugins add ./my-plugin   try it, and install it if it passes\n  reins plugins bisect            find what broke DSH\n  reins plugins rollback          go back to the last good profile",
        "检查、安装和回滚 DSH 插件。不带子命令时列出插件。\n\n\b\n示例：\n  reins plugins add ./my-plugin   先试运行，通过后再安装\n  reins plugins bisect            找出是谁弄坏了 DSH\n  reins plugins rollback          回到最近可用的配置档",
    ),
    "help_list": (
        "Show each plugin's health and last check.\n\n\b\nExample:\n  reins plugins list --json",
        "查看每个插件的状态和最近一次检查。\n\n\b\n示例：\n  reins plugins list --json",
    ),
    "help_check": (
        "Try a plugin in a throw-away copy of the profile.\n\nSPEC is a folder, a tarball, one module file, an npm name or a git URL. The bare name of an installed plugin means the installed copy. Exits 1 if it fails, or if a stage could not run.\n\n\b\nExample:\n  reins plugins check ./my-plugin",
        "在配置档的一次性副本中试运行插件。\n\nSPEC 可以是文件夹、压缩包、单个模块文件、npm 包名或 git 地址。只写已安装插件的名称时，检查已安装的那一份。未通过或有阶段无法运行时，退出码为 1。\n\n\b\n示例：\n  reins plugins check ./my-plugin",
    ),
    "help_add": (
        "Check plugins, and install the bytes that passed.\n\nThey go in one at a time, each after a snapshot. The first that fails ends the run.\n\n\b\nExample:\n  reins plugins add dsh-some-plugin@1.2.0",
        "检查插件，并原样安装通过检查的文件。\n\n逐个安装，每次先保存快照；遇到第一个未通过的插件即停止。\n\n\b\n示例：\n  reins plugins add dsh-some-plugin@1.2.0",
    ),
    "help_remove": (
        "Remove a plugin and its rows in your patch files.\n\n\b\nExample:\n  reins plugins remove dsh-some-plugin",
        "移除插件，并清除补丁文件中属于它的条目。\n\n\b\n示例：\n  reins plugins remove dsh-some-plugin",
    ),
    "help_snapshots": (
        "List the profile's snapshots, newest first.\n\n\b\nExample:\n  reins plugins snapshots",
        "列出配置档的快照，最新的在前。\n\n\b\n示例：\n  reins plugins snapshots",
    ),
    "help_rollback": (
        "Put the profile back as it was, offline.\n\nWith no ID, it goes to the last good profile, or to before a later add or remove.\n\n\b\nExamples:\n  reins plugins rollback\n  reins plugins rollback --undo",
        "把配置档恢复到先前的状态，无需联网。\n\n不指定 ID 时，回到最近可用的配置档；若之后有过安装或移除，则回到该操作之前。\n\n\b\n示例：\n  reins plugins rollback\n  reins plugins rollback --undo",
    ),
    "help_bisect": (
        "Find the plugins or patch rows that break the profile.\n\nOnly copies of the profile are run. Exits 1 if anything is found.\n\n\b\nExample:\n  reins plugins bisect --set-aside",
        "找出导致配置档出错的插件或补丁条目。\n\n只运行配置档的副本。发现问题则退出码为 1。\n\n\b\n示例：\n  reins plugins bisect --set-aside",
    ),
    "help_restore": (
        "Try a plugin or a patch row that was set aside, and bring it back if it passes.\n\n\b\nExample:\n  reins plugins restore dsh-some-plugin",
        "试运行被搁置的插件或补丁条目，通过后恢复。\n\n\b\n示例：\n  reins plugins restore dsh-some-plugin",
    ),
    "help_mend": (
        "Mend profile files that DSH cannot read, keeping the originals.\n\n\b\nExample:\n  reins plugins mend",
        "修复 DSH 无法读取的配置档文件，并保留原件。\n\n\b\n示例：\n  reins plugins mend",
    ),
    "help_scripts": (
        "Run the install scripts of the plugin and its dependencies, with your own rights.",
        "以你的权限运行插件及其依赖的安装脚本。",
    ),
    "help_force": ("Go ahead even if the trial fails.", "即使试运行失败也继续。"),
    "help_undo": ("Undo the last rollback.", "撤销上一次回滚。"),
    "help_set_aside": ("Set aside what is found, reversibly.", "搁置找到的问题项（可恢复）。"),
    # Progress
    "doing_fetch": ("Fetching packages…", "正在获取软件包…"),
    "doing_manifest": ("Reading the manifest and patch…", "正在读取清单和补丁…"),
    "doing_baseline": (
        "Running a baseline to compare with (it is remembered)…",
        "正在运行用于对比的基线（结果会缓存）…",
    ),
    "doing_trial": ("Trying {name}…", "正在试运行 {name}…"),
    "doing_start": ("Starting DSH…", "正在启动 DSH…"),
    "doing_turn": ("Running a scripted turn…", "正在运行一轮脚本对话…"),
    "doing_browser": ("Loading the page in a browser…", "正在浏览器中加载页面…"),
    "doing_alive": ("Watching that DSH stays up…", "正在观察 DSH 是否持续运行…"),
    "doing_restart": ("Restarting, and reopening the session…", "正在重启并重新打开会话…"),
    "doing_install": ("Installing {name}…", "正在安装 {name}…"),
    "doing_wait": ("Waiting for another plugin command to finish…", "正在等待另一条插件命令结束…"),
    "doing_bisect": (
        "Trial {number}: {count} of {total} plugins and rows…",
        "第 {number} 次试运行：{total} 个插件和条目中的 {count} 个…",
    ),
    # Questions
    "ask_unconfined": (
        "This system has no sandbox for trials, so the plugin code ({name}) would run with your own rights: it could read and change your files and use the network. Run it?",
        "本系统没有可用于试运行的沙箱，插件代码（{name}）将以你的权限运行，可以读写你的文件并访问网络。仍要运行吗？",
    ),
    "ask_not_run": (
        "{name} is not fully checked ({stages}): {why}. Go ahead anyway?",
        "{name} 未完整检查（{stages}）：{why}。仍要继续吗？",
    ),
    "ask_rollback": ("Roll back?", "确定回滚吗？"),
    # The report
    "stage_manifest": ("manifest and patch", "清单和补丁"),
    "stage_conflicts": ("replaced rows and shadowed packages", "被替换的条目和被遮蔽的包"),
    "stage_start": ("DSH starts", "DSH 能启动"),
    "stage_rows": ("every row and nested fiber runs", "每个条目及其嵌套 fiber 都在运行"),
    "stage_alive": ("DSH stays up", "DSH 持续运行"),
    "stage_turn": ("a turn with a tool call", "含工具调用的一轮对话"),
    "stage_restart": ("restart, and reopening the session", "重启并重新打开会话"),
    "stage_browser": ("the page in a real browser", "在真实浏览器中加载页面"),
    "stage_line": ("{mark} {stage}  {title}", "{mark} {stage}  {title}"),
    "stage_line_why": ("{mark} {stage}  {why}", "{mark} {stage}  {why}"),
    "why_earlier": ("not run: an earlier stage failed", "未运行：前面的阶段未通过"),
    "why_no_trace": (
        "the session reopens; the plugin saves nothing, so one start was enough",
        "会话可以重新打开；该插件不保存任何内容，启动一次即可",
    ),
    "cause_at": ("{cause} ({place})", "{cause}（{place}）"),
    "why_no_page": ("not needed: it has no browser half", "无需运行：它没有浏览器端"),
    "why_no_browser": (
        "not run: no Chrome, Edge or Chromium was found (set CHROME_PATH)",
        "未运行：找不到 Chrome、Edge 或 Chromium（可设置 CHROME_PATH）",
    ),
    "why_browser_broke": ("not run: the browser did not start: {error}", "未运行：浏览器未能启动：{error}"),
    "why_baseline": (
        "not run: this fails without the plugin too (try `reins plugins bisect`)",
        "未运行：不装该插件时同样失败（可运行 `reins plugins bisect`）",
    ),
    "passed": ("{name} passed.", "{name} 通过了检查。"),
    "incomplete": (
        "{name} could not be fully checked, so it has not passed.",
        "{name} 未能完成全部检查，因此不算通过。",
    ),
    "failed": ("{name} failed at the stage “{stage}”.", "{name} 在“{stage}”阶段未通过。"),
    "where": ("Where: {place}", "位置：{place}"),
    "what_to_do": ("What to do: {remedy}", "处理办法：{remedy}"),
    "disables": ("switches off the row “{id}”", "停用了条目“{id}”"),
    "changes": ("changes the row “{id}”", "修改了条目“{id}”"),
    "note_rows": ("Note: its patch {what}.", "注意：它的补丁{what}。"),
    "note_idle": (
        "Note: its patch aims at “{id}”, which this profile lacks.",
        "注意：它的补丁指向“{id}”，但此配置档没有该条目。",
    ),
    "note_scripts": (
        "Note: it has install scripts, which run only with --allow-scripts.",
        "注意：它带有安装脚本，只有加上 --allow-scripts 才会运行。",
    ),
    "after_patch": ("The plugin's patch {what}. {cause}", "该插件的补丁{what}。{cause}"),
    "after_patch.hint": (
        "Leave that row alone, or provide what it provided. A patch's `config` replaces the row's whole config.",
        "不要改动该条目，或者补上它原本提供的服务。补丁中的 `config` 会整体替换条目原有的配置。",
    ),
    "second_start": (
        "The first start works, and the second does not. {cause}",
        "第一次启动正常，第二次启动出错。{cause}",
    ),
    "only_with": ("It fails only together with {others}. {cause}", "只有与 {others} 同时启用时才出错。{cause}"),
    # Refusals
    "bad_spec": (
        "“{spec}” is neither a file or folder here, nor an npm name or a git URL.",
        "“{spec}”既不是现有的文件或文件夹，也不是 npm 包名或 git 地址。",
    ),
    "no_manifest": (
        "{path} has no package.json, so it is not a plugin package.",
        "{path} 中没有 package.json，不是插件包。",
    ),
    "bad_tarball": (
        "{path} is not a usable tarball or JavaScript module: {error}",
        "{path} 不是可用的压缩包或 JavaScript 模块：{error}",
    ),
    "package_large": (
        "{path} holds more than {files} files or {mib} MiB.",
        "{path} 超过了 {files} 个文件或 {mib} MiB 的上限。",
    ),
    "too_large": (
        "The profile {path} holds more than {files} files or {gib} GiB.",
        "配置档 {path} 超过了 {files} 个文件或 {gib} GiB 的上限。",
    ),
    "fetch_failed": (
        "pnpm could not fetch the plugin or what it depends on:\n{error}",
        "pnpm 无法获取该插件或其依赖：\n{error}",
    ),
    "fetch_failed.hint": (
        "Nothing was changed. Check the name, the network and your npm registry.",
        "没有做任何改动。请检查名称、网络和 npm 源设置。",
    ),
    "no_pnpm": (
        "This plugin needs pnpm, which is not installed and could not be downloaded: {error}",
        "安装该插件需要 pnpm，但本机没有，也无法下载：{error}",
    ),
    "no_pnpm.hint": (
        "Install pnpm, or set npm_config_registry to a mirror that you can reach.",
        "请安装 pnpm，或把 npm_config_registry 设为可访问的镜像。",
    ),
    "trial_broke": ("The trial itself could not run: {error}", "试运行本身无法进行：{error}"),
    "no_baseline": (
        "The profile does not start even without this plugin, so there is nothing to compare with. {error}",
        "即使不装这个插件，配置档也无法启动，因此无从对比。{error}",
    ),
    "no_baseline.hint": ("Run `reins plugins bisect` first.", "请先运行 `reins plugins bisect`。"),
    "not_plugins": (
        "DSH fails with no plugin and no patch row of yours too, so none of them is to blame. {error}",
        "去掉所有插件和你的补丁条目后 DSH 仍然出错，问题不在它们。{error}",
    ),
    "not_plugins.hint": (
        "Run `reins doctor`, or `reins plugins rollback`.",
        "请运行 `reins doctor` 或 `reins plugins rollback`。",
    ),
    "not_installed": (
        "The profile “{profile}” has no plugin named {name}.",
        "配置档“{profile}”中没有名为 {name} 的插件。",
    ),
    "not_installed.hint": ("`reins plugins list` shows what it has.", "可用 `reins plugins list` 查看已有插件。"),
    "not_removable": (
        "{name} is a part of DSH or Reins, not a plugin.",
        "{name} 是 DSH 或 Reins 的组成部分，不是插件。",
    ),
    "not_removable.hint": ("To take Reins out, run `reins uninstall`.", "要移除 Reins，请运行 `reins uninstall`。"),
    "not_aside": ("Nothing named “{name}” is set aside.", "没有名为“{name}”的搁置项。"),
    "not_aside.hint": ("`reins plugins list` shows what is.", "可用 `reins plugins list` 查看搁置项。"),
    "no_snapshot": ("There is no snapshot {id}.", "不存在快照 {id}。"),
    "no_snapshot.hint": ("`reins plugins snapshots` lists them.", "可用 `reins plugins snapshots` 查看全部快照。"),
    "no_way_back": ("No snapshot differs from the profile as it stands.", "没有与当前配置档不同的快照。"),
    "no_way_back.hint": (
        "If DSH is broken, run `reins plugins bisect`.",
        "如果 DSH 出了问题，请运行 `reins plugins bisect`。",
    ),
    "no_undo": ("There is no rollback to undo.", "没有可撤销的回滚。"),
    "snapshot_damaged": (
        "That snapshot is damaged, and the profile was left as it is: {error}",
        "该快照已损坏，配置档保持原样：{error}",
    ),
    "snapshot_damaged.hint": (
        "Choose another from `reins plugins snapshots`.",
        "请从 `reins plugins snapshots` 中另选一个。",
    ),
    "key_changed": (
        "Snapshot {id} is sealed with a key that is no longer in {path}. The profile was left as it is.",
        "快照 {id} 的密钥已不在 {path} 中，配置档保持原样。",
    ),
    "key_changed.hint": (
        "Put that file back from a backup, or choose a newer snapshot.",
        "请从备份中恢复该文件，或改选较新的快照。",
    ),
    "snapshot_newer": (
        "{path} has format {found}, and this Reins knows only {known}.",
        "{path} 的格式版本是 {found}，而此 Reins 只支持 {known}。",
    ),
    "snapshot_newer.hint": ("Upgrade Reins.", "请升级 Reins。"),
    "unmendable": ("{damage} No last-good snapshot has a copy of it.", "{damage}没有任何“最近可用”快照保存过它。"),
    "unmendable.hint": ("Correct it by hand. It was left as it is.", "请手动修正；该文件未被改动。"),
    # Results
    "added": (
        "Installed {name}. To undo: reins plugins rollback {id}{option}",
        "已安装 {name}。撤销命令：reins plugins rollback {id}{option}",
    ),
    "not_added": ("{name} was not installed, and the profile is unchanged.", "未安装 {name}，配置档没有改动。"),
    "removed": (
        "Removed {name} (patch rows cleared: {rows}). To undo: reins plugins rollback {id}{option}",
        "已移除 {name}（清除了 {rows} 个补丁条目）。撤销命令：reins plugins rollback {id}{option}",
    ),
    "rolled_back": (
        "The profile is back at snapshot {id} ({about}). Plugins: {plugins}. Restart DSH if it is running.",
        "配置档已回到快照 {id}（{about}）。插件：{plugins}。如果 DSH 正在运行，请重启。",
    ),
    "rolled_past_reins": (
        "Reins was not on in that snapshot, so no call will be checked. To put it back: reins install{option}",
        "该快照中 Reins 未启用，工具调用将不再被检查。重新启用：reins install{option}",
    ),
    "to_undo": ("To undo: reins plugins rollback {id}{option}", "撤销命令：reins plugins rollback {id}{option}"),
    "restored": ("{name} is back.", "已恢复 {name}。"),
    "to_force": ("To go ahead all the same, add --force.", "如仍要继续，请加上 --force。"),
    "not_rolled_back": (
        "Nothing was changed, since the running DSH would load this at once. Stop DSH first, or add --force.",
        "正在运行的 DSH 会立即加载这些内容，因此未作任何改动。请先停止 DSH，或加上 --force。",
    ),
    "not_restored": ("{name} stays set aside.", "{name} 仍处于搁置状态。"),
    "not_failing": (
        "{name} is not on with a known fault, so it was left as it is.",
        "{name} 并未带着已知故障运行，因此未作改动。",
    ),
    "culprit": ("The culprit:", "问题出在："),
    "culprits": ("These fail only together:", "以下各项同时启用时才出错："),
    "part": ("  {name}", "  {name}"),
    "part_row": ("  row {number} ({name}) of {path}", "  {path} 的第 {number} 个条目（{name}）"),
    "bisect_not_run": ("These could not be tried: {steps}.", "以下各项无法检查：{steps}。"),
    "no_culprit": ("Nothing fails. Tried: {steps}.", "没有发现问题。已检查：{steps}。"),
    "unexplained": (
        "One trial failed, and the fault did not come back, so nothing is blamed for it.",
        "有一次试运行失败，但故障没有重现，因此不归咎于任何一项。",
    ),
    "bisect_next": (
        "That took {trials} trials, and changed nothing. To set it aside: reins plugins bisect --set-aside{option}",
        "共试运行 {trials} 次，没有做任何改动。搁置命令：reins plugins bisect --set-aside{option}",
    ),
    "set_aside": (
        "Set aside the plugin {name}. {cause}\nTo bring it back: reins plugins restore {name}{option}",
        "已搁置插件 {name}。{cause}\n恢复命令：reins plugins restore {name}{option}",
    ),
    "row_set_aside": (
        'Set aside the row “{name}” of {path}, as a comment. {cause}\nTo bring it back: reins plugins restore "{name}"{option}',
        '已搁置 {path} 中的条目“{name}”（改为注释）。{cause}\n恢复命令：reins plugins restore "{name}"{option}',
    ),
    "rescue_crashed": (
        "DSH did not stay up. Looking for the cause in copies of the profile…",
        "DSH 未能正常运行，正在配置档副本中查找原因…",
    ),
    "rescue_hung": (
        "DSH is taking too long to start. Looking for the cause in copies of the profile…",
        "DSH 启动耗时过长，正在配置档副本中查找原因…",
    ),
    "rescue_page": (
        "DSH's page does not load. Looking for the cause in copies of the profile…",
        "DSH 的页面无法加载，正在配置档副本中查找原因…",
    ),
    "rescue_slow": (
        "Nothing hangs in the copies, so nothing was set aside. Starting again, with no time limit.",
        "副本中没有出现卡死，未搁置任何内容。现在重新启动，不再限时。",
    ),
    "rescue_nothing": (
        "The fault does not repeat in the copies, so nothing was set aside. `reins plugins rollback` goes back to the last good profile.",
        "故障未在副本中重现，未搁置任何内容。可用 `reins plugins rollback` 回到最近可用的配置档。",
    ),
    # What a rollback will do
    "will_roll_back": ("Rolling {path} back to snapshot {id} ({about}):", "将把 {path} 回滚到快照 {id}（{about}）："),
    "will_remove": ("Removes {name}", "移除 {name}"),
    "will_bring_back": ("Brings back {name} {version}", "恢复 {name} {version}"),
    "will_change_version": ("Changes {name} from {now} to {then}", "把 {name} 从 {now} 换为 {then}"),
    "will_replace": ("Puts back an earlier copy of {name}", "把 {name} 换回较早的副本"),
    "will_switch_on": ("Switches {name} on", "启用 {name}"),
    "will_switch_off": ("Switches {name} off", "停用 {name}"),
    "will_revert_patch": (
        "Takes back the settings and rows changed since in {path}",
        "撤销此后对 {path} 中设置和条目的改动",
    ),
    "will_change_more": ("Removes or replaces {count} more files", "另有 {count} 个文件将被移除或替换"),
    "will_bring_fault": ("Warning: {name} is known to fail. {cause}", "警告：{name} 有已知故障。{cause}"),
    "will_end_reins": (
        "Warning: it switches Reins off, so no call will be checked",
        "警告：这会关闭 Reins，调用将不再被检查",
    ),
    "will_change_nothing": ("Changes nothing: the profile is already like this", "不会有任何改动：配置档已是这个状态"),
    "will_change_files": (
        "Changes none of your plugins, only DSH's own bundles or other files of the profile",
        "不改动你的插件，只改动 DSH 自带的插件包或配置档的其他文件",
    ),
    # Jobs in a running DSH
    "check_failed": ("{name} has not passed. {cause}", "{name} 未通过检查。{cause}"),
    "job_refused": (
        "{name} did not pass Reins' trial, so nothing was changed. {cause}",
        "{name} 未通过 Reins 的试运行，因此未作任何改动。{cause}",
    ),
    "job_installed": ("Installed {name}.", "已安装 {name}。"),
    "job_switch": ("Its switch is on the Plugins page.", "可在“插件”页面启用或停用它。"),
    "job_removed": ("Removed {name}.", "已移除 {name}。"),
    "job_set_aside": ("Set aside {name}.", "已搁置 {name}。"),
    "job_update_refused": (
        "The version that was removed before this is in snapshot {id}. Undo brings it back.",
        "此前移除的版本保存在快照 {id} 中，可通过“撤销”恢复。",
    ),
    "job_rolled_back": ("The profile is back at snapshot {id}.", "配置档已回滚到快照 {id}。"),
    "job_cancelled": ("It was cancelled, and nothing was changed.", "已取消，未作任何改动。"),
    "job_gone": ("That refusal is no longer open. Try the change again.", "该拒绝记录已失效，请重新操作。"),
    "job_background": (
        "{name} was installed without a trial, so Reins has tried it now. {text}",
        "{name} 安装时未经试运行，Reins 已补做检查。{text}",
    ),
    # Damaged files
    "damage_bom": (
        "{path} begins with a byte order mark (BOM), which DSH cannot read.",
        "{path} 以字节顺序标记（BOM）开头，DSH 无法读取。",
    ),
    "damage_utf16": ("{path} is saved as UTF-16, which DSH cannot read.", "{path} 被保存为 UTF-16，DSH 无法读取。"),
    "damage_empty": ("{path} is empty, where DSH needs at least `[]`.", "{path} 是空的，而 DSH 至少需要 `[]`。"),
    "damage_after_empty": (
        "{path} has rows after `[]`, which is not valid YAML.",
        "{path} 在 `[]` 后面还有条目，不是有效的 YAML。",
    ),
    "damage_unreadable": ("DSH cannot read {path}: {error}.", "DSH 无法读取 {path}：{error}。"),
    "mended": ("{damage} It is mended, and the original is kept as {kept}.", "{damage}已修复，原件保存为 {kept}。"),
    "mended_from": (
        "{damage} It is back as in snapshot {id}, and the original is kept as {kept}.",
        "{damage}已按快照 {id} 恢复，原件保存为 {kept}。",
    ),
    "nothing_damaged": ("No profile file is damaged.", "配置档文件都完好。"),
    # Lists and health
    "title": ("Plugins", "插件"),
    "none": (
        "The profile “{profile}” has no plugins. Add one with `reins plugins add`.",
        "配置档“{profile}”还没有插件。可用 `reins plugins add` 安装。",
    ),
    "no_snapshots": (
        "No snapshots yet. One is taken when DSH completes a turn, and before each change.",
        "还没有快照。DSH 完成一轮对话时以及每次改动前都会保存快照。",
    ),
    "column_plugin": ("PLUGIN", "插件"),
    "column_version": ("VERSION", "版本"),
    "column_health": ("HEALTH", "状态"),
    "column_checked": ("LAST CHECK", "最近检查"),
    "column_detail": ("DETAIL", "说明"),
    "column_id": ("ID", "ID"),
    "column_taken": ("TAKEN", "时间"),
    "column_reason": ("WHY", "原因"),
    "column_plugins": ("PLUGINS", "插件"),
    "last_pass": ("passed {when}", "{when} 通过"),
    "last_fail": ("failed {when}", "{when} 未通过"),
    "last_partial": ("incomplete {when}", "{when} 未完成"),
    "state_partial": ("partly checked", "未完整检查"),
    "state_ok": ("ok", "正常"),
    "state_unchecked": ("unchecked", "未检查"),
    "state_failed": ("failed", "有故障"),
    "state_off": ("off", "已停用"),
    "state_set-aside": ("set aside", "已搁置"),
    "is_ok": ("It passed every stage.", "通过了全部阶段。"),
    "is_partly": ("No fault was found. Not run: {stages}.", "没有发现故障。未运行：{stages}。"),
    "is_running": ("It loaded in the last start, and has not been checked.", "上次启动时加载正常，尚未检查。"),
    "is_unchecked": ("To check it: reins plugins check {name}", "检查命令：reins plugins check {name}"),
    "is_off": ("It is installed, and switched off.", "已安装，但未启用。"),
    "is_missing": ("It is listed, and its files are missing.", "已列入配置档，但文件缺失。"),
    "is_idle": (
        "Its row “{id}” did not run in the last start. For the cause: reins plugins check {name}",
        "上次启动时它的条目“{id}”没有运行。查看原因：reins plugins check {name}",
    ),
    "snapshot_good": ("last good", "最近可用"),
    "snapshot_earlier_good": ("worked earlier", "曾经可用"),
    "snapshot_enable": ("before switching on {subject}", "启用 {subject} 之前"),
    "snapshot_restore": ("before restoring {subject}", "恢复 {subject} 之前"),
    "snapshot_interrupted": ("after a rollback that was cut short", "一次被中断的回滚之后"),
    "snapshot_add": ("before adding {subject}", "安装 {subject} 之前"),
    "snapshot_remove": ("before removing {subject}", "移除 {subject} 之前"),
    "snapshot_rollback": ("before the rollback to {subject}", "回滚到 {subject} 之前"),
    "snapshot_isolate": ("before isolating {subject}", "隔离 {subject} 之前"),
    "snapshot_rejoin": ("before ending the isolation of {subject}", "解除 {subject} 的隔离之前"),
    "snapshot_aside": ("before setting aside {subject}", "搁置 {subject} 之前"),
    "stray_core": (
        "{path} is a second copy of a core package, left by a plugin that is gone. It can make every tool call fail.",
        "{path} 是已移除的插件留下的核心包副本，可能导致所有工具调用失败。",
    ),
    "stray_core.hint": ("Delete that folder.", "请删除该文件夹。"),
    "health_ok": ("No known fault.", "没有已知故障。"),
    "health_failed": ("{name}: {cause}", "{name}：{cause}"),
    "health_aside": ("{name} is set aside. {cause}", "{name} 已被搁置。{cause}"),
    "do_restore": ("Try and restore", "试运行并恢复"),
    "do_remove": ("Remove", "移除"),
    "do_set_aside": ("Set aside", "搁置"),
    "health_failing": ("{name} is on, and failed its check. {cause}", "{name} 已启用，但未通过检查。{cause}"),
    "health_unchecked": ("Not checked yet: {names}.", "尚未检查：{names}。"),
    "run_check_again": (
        "To see why, run `reins plugins check {name}{option}`.",
        "要查看原因，请运行 `reins plugins check {name}{option}`。",
    ),
    "run_check": (
        "A running DSH Web does that by itself. Or run `reins plugins check {name}{option}`.",
        "运行中的 DSH Web 会自动检查，也可以运行 `reins plugins check {name}{option}`。",
    ),
    "run_mend": ("Run `reins plugins mend{option}`.", "请运行 `reins plugins mend{option}`。"),
    "run_remove": (
        "Update it, or run `reins plugins remove {name}{option}`.",
        "请更新它，或运行 `reins plugins remove {name}{option}`。",
    ),
    "run_restore": (
        'Once it is fixed, run `reins plugins restore "{name}"{option}`.',
        '修好后可运行 `reins plugins restore "{name}"{option}`。',
    ),
}
