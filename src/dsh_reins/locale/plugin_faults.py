from dsh_reins.locale import Table

TEXTS: Table = {
    "ask_author": (
        "Use another version, or send this report to the plugin's author.",
        "请换用其他版本，或把这份报告发给插件作者。",
    ),
    "not_run": (
        "No fault was found, but the stage “{subject}” was {why}",
        "没有发现故障，但“{subject}”阶段{why}",
    ),
    "not_run.hint": (
        "See to that, and check again. `reins plugins add` can install it as it is, and asks first.",
        "请解决后重新检查。`reins plugins add` 也可以直接安装，安装前会先询问。",
    ),
    "untried": ("It could not be tried. {why}", "无法进行试运行。{why}"),
    "untried.hint": ("See to that, and try again.", "请解决后重试。"),
    # Faults in the package's files
    "bom": (
        "package.json begins with a byte order mark (BOM), which DSH cannot parse.",
        "package.json 以字节顺序标记（BOM）开头，DSH 无法解析。",
    ),
    "bom.hint": ("Save it as UTF-8 without a BOM.", "请另存为不带 BOM 的 UTF-8。"),
    "json": ("package.json is not valid JSON: {error}", "package.json 不是有效的 JSON：{error}"),
    "name": ("package.json has no valid package name.", "package.json 缺少有效的包名。"),
    "not_bundle": (
        "package.json has no dsh.bundle.patch, so DSH would never load this package.",
        "package.json 没有 dsh.bundle.patch，DSH 永远不会加载这个包。",
    ),
    "not_bundle.hint": (
        "Name the plugin's cordis.patch.yml in dsh.bundle.patch.",
        "请在 dsh.bundle.patch 中写明插件的 cordis.patch.yml。",
    ),
    "patch_missing": ("The patch file {subject} is missing from the package.", "包里缺少补丁文件 {subject}。"),
    "patch_missing.hint": (
        "Check dsh.bundle.patch, and that `files` in package.json includes it.",
        "请核对 dsh.bundle.patch，并确认 package.json 的 `files` 包含该文件。",
    ),
    "patch_list": ("The patch is not a YAML list of rows.", "补丁不是由条目组成的 YAML 列表。"),
    "patch_list.hint": (
        "Begin each row with `- `. A patch with no rows is `[]`.",
        "每个条目以 `- ` 开头；没有条目时写 `[]`。",
    ),
    "patch_syntax": ("The patch is not valid YAML: {error}", "补丁不是有效的 YAML：{error}"),
    "patch_after_empty": (
        "The patch is not valid YAML, because rows follow `[]`: {error}",
        "补丁不是有效的 YAML，`[]` 后面还有条目：{error}",
    ),
    "patch_after_empty.hint": ("Delete the `[]` line.", "请删除 `[]` 这一行。"),
    "insert_shape": (
        "In the patch, `insert` is not a list of rows (an array of mappings).",
        "补丁中的 `insert` 不是条目列表。",
    ),
    "insert_shape.hint": ("Begin each inserted row with `- `.", "每个插入的条目都要以 `- ` 开头。"),
    "row_nameless": (
        "The patch inserts the row “{subject}” with no `name`, so it has no module to load.",
        "补丁插入的条目“{subject}”没有 `name`，没有可加载的模块。",
    ),
    "entry_missing": (
        "The entry file {subject} is missing, so the plugin cannot be imported.",
        "缺少入口文件 {subject}，插件无法导入。",
    ),
    "entry_missing.hint": (
        "Build the plugin first, or use its published package. A git source that builds on install needs --allow-scripts.",
        "请先构建插件，或改用已发布的包。需要在安装时构建的 git 源要加 --allow-scripts。",
    ),
    "client_missing": (
        "The browser half {subject} (the `./client` export) is missing, which stops DSH from starting.",
        "缺少浏览器端文件 {subject}（`./client` 导出），DSH 将无法启动。",
    ),
    "client_missing.hint": (
        "Build it and include it in `files`, or remove dsh.client.",
        "请构建该文件并加入 `files`，或删除 dsh.client。",
    ),
    "client_unexported": (
        "package.json declares a browser half (dsh.client) but does not export “./client”, so DSH would not start.",
        "package.json 声明了浏览器端（dsh.client），却没有导出“./client”，DSH 将无法启动。",
    ),
    "client_unexported.hint": (
        "Add “./client” to exports, or remove dsh.client.",
        "请在 exports 中加入“./client”，或删除 dsh.client。",
    ),
    "version_range": (
        "Its version range (engines.dsh or peerDependencies) excludes this DSH. {error}",
        "它声明的版本范围（engines.dsh 或 peerDependencies）不包含当前 DSH。{error}",
    ),
    "version_range.hint": (
        "Use a version made for this DSH. To try it regardless, run `dsh plugin allow-version` for it and check again.",
        "请使用适配当前 DSH 的版本。若仍想尝试，可先为它运行 `dsh plugin allow-version`，再重新检查。",
    ),
    "skipped": ("DSH would skip this bundle: {error}", "DSH 会跳过这个插件包：{error}"),
    # Faults against the profile
    "reserved_name": (
        "The package name {subject} belongs to DSH or Reins, and this copy would shadow theirs.",
        "包名 {subject} 属于 DSH 或 Reins，这份副本会遮蔽原有的包。",
    ),
    "id_taken": (
        "Duplicate row id: the patch inserts “{subject}”, which {layer} already has ({module}). One row would silently replace the other.",
        "条目 id 重复：补丁插入的“{subject}”已存在于 {layer}（{module}），其中一个会被悄悄替换。",
    ),
    "id_taken.hint": (
        "Give the row an id of its own. To configure an existing row, patch it without `insert`.",
        "请给该条目换一个独有的 id；若只想配置已有条目，去掉 `insert` 直接修改即可。",
    ),
    "id_twice": (
        "Duplicate row id: the patch inserts “{subject}” twice, so only the later row would load.",
        "条目 id 重复：补丁两次插入“{subject}”，只有后一个会加载。",
    ),
    "reins_off": (
        "The patch switches Reins off, so no tool call would be reviewed.",
        "该补丁会停用 Reins，工具调用将不再受审查。",
    ),
    "no_insert": (
        "The patch has no effect: “{subject}” is not found among the rows and is not under `insert`, so the plugin never loads.",
        "补丁不起作用：现有条目中找不到“{subject}”，它也不在 `insert` 之下，插件永远不会加载。",
    ),
    "no_insert.hint": ("Put the row under `- insert:`.", "请把该条目放到 `- insert:` 之下。"),
    "no_effect": (
        "The patch has no effect: the row “{subject}” is not found in this profile.",
        "补丁不起作用：此配置档中找不到条目“{subject}”。",
    ),
    "second_copy": (
        "It brings a second copy of the core package {subject}, which shadows DSH's own. DSH starts, and then tool calls fail.",
        "它自带了核心包 {subject} 的另一份副本，会遮蔽 DSH 自己的那份：DSH 能启动，但工具调用会失败。",
    ),
    "second_copy.hint": (
        "Move {subject} to peerDependencies, and do not bundle it.",
        "请把 {subject} 移到 peerDependencies，且不要把它打进包里。",
    ),
    # Faults in a trial
    "busy": ("DSH hangs in a busy loop that blocks its main thread.", "DSH 卡在死循环里，主线程被阻塞。"),
    "busy.hint": (
        "End the loop, or move the work to a worker thread.",
        "请结束该循环，或把这项工作移到 worker 线程。",
    ),
    "never_settles": (
        "The start hangs: {subject} was still loading after {seconds} s.",
        "启动卡住：{seconds} 秒后 {subject} 仍在加载。",
    ),
    "never_settles.hint": (
        "Its import or apply() must finish, with no network too. If it is only slow, raise `patience` under [plugins] in the settings.",
        "它的导入和 apply() 必须能结束（即使没有网络）。如果只是慢，请调高设置中 [plugins] 的 `patience`。",
    ),
    "hang": (
        "The start hangs: DSH was not ready after {seconds} s. {error}",
        "启动卡住：{seconds} 秒后 DSH 仍未就绪。{error}",
    ),
    "exit": (
        "Plugin code calls {error}, which ends all of DSH (exit status {status}).",
        "插件代码调用了 {error}，整个 DSH 随之退出（退出码 {status}）。",
    ),
    "exit.hint": ("Throw an error instead.", "请改为抛出错误。"),
    "refused": ("DSH refuses to start. {error}", "DSH 拒绝启动。{error}"),
    "crash": (
        "DSH crashes as it starts (exit status {status}). {error}",
        "DSH 启动时崩溃（退出码 {status}）。{error}",
    ),
    "late_crash": (
        "DSH crashes after it has started (exit status {status}). {error}",
        "DSH 启动完成后崩溃（退出码 {status}）。{error}",
    ),
    "late_crash.hint": (
        "An unhandled rejection or `error` event ends all of DSH. Handle them in every background task.",
        "未处理的 Promise 拒绝或 `error` 事件会让整个 DSH 退出，每个后台任务都要处理它们。",
    ),
    "row_import": ("The row {subject} fails to import. {error}", "条目 {subject} 导入失败。{error}"),
    "row_export": (
        "The row {subject} imports an export that is not there. {error}",
        "条目 {subject} 导入了不存在的导出项。{error}",
    ),
    "row_export.hint": (
        "It was probably written for another DSH version. Use a release made for this one.",
        "它很可能是为其他版本的 DSH 编写的，请使用适配当前版本的发行版。",
    ),
    "row_config": ("The config of the row {subject} is refused. {error}", "条目 {subject} 的配置被拒绝。{error}"),
    "row_config.hint": (
        "Make the row's `config` match the plugin's Config. Quote a `!!js` expression that has a colon.",
        "请让条目的 `config` 符合插件的 Config；含冒号的 `!!js` 表达式要加引号。",
    ),
    "row_failed": (
        "The row {subject} fails as it is applied. {error}",
        "条目 {subject} 在 apply 时失败。{error}",
    ),
    "row_nested": (
        "A nested fiber of the row {subject} fails, though the row looks active. {error}",
        "条目 {subject} 看似正常，但它的嵌套 fiber 失败了。{error}",
    ),
    "row_victim": ("It breaks DSH's own row {subject}. {error}", "它破坏了 DSH 自带的条目 {subject}。{error}"),
    "row_victim.hint": (
        "It probably takes a route, service or tool name that DSH needs. Use a name of its own.",
        "它很可能占用了 DSH 需要的路由、服务或工具名，请改用独有的名称。",
    ),
    "row_loading": ("The row {subject} never finishes loading.", "条目 {subject} 一直没有加载完成。"),
    "row_pending": (
        "The row {subject} stays pending, waiting for a service that nothing provides: {error}",
        "条目 {subject} 一直处于等待状态，它需要的服务无人提供：{error}",
    ),
    "row_pending.hint": (
        "Install the plugin that provides it first. If the service is optional, ask for it in a nested ctx.inject.",
        "请先安装提供该服务的插件；如果该服务是可选的，请改用嵌套的 ctx.inject。",
    ),
    "tool_schema": (
        "The provider would refuse every request, because of the schema of the tool “{subject}”: {error}",
        "工具“{subject}”的 schema 不合规，模型服务会拒绝每一次请求：{error}",
    ),
    "tool_schema.hint": (
        "Correct that tool's name or `parameters`. DSH sends them unchecked.",
        "请修正该工具的名称或 `parameters`；DSH 不做校验就会发送。",
    ),
    "turn_session": ("No session can be started. {error}", "无法开始会话。{error}"),
    "turn_hang": ("The turn hangs. Its last event: {error}", "这一轮对话卡住了。最后一个事件：{error}"),
    "turn_hang.hint": ("A hook or listener of the plugin never returns.", "插件的某个钩子或监听器一直没有返回。"),
    "turn_error": ("The first turn ends in an error: {error}", "第一轮对话以错误结束：{error}"),
    "turn_error.hint": (
        "Look at the plugin's hooks (each must return next()) and its prompt sections (each variable must exist).",
        "请检查插件的钩子（每个都必须返回 next()）和提示词片段（用到的变量都必须存在）。",
    ),
    "turn_tool": ("A call of a built-in tool fails: {error}", "内置工具调用失败：{error}"),
    "hook_stuck": (
        "The `{event}` hook of {owner} never returns. {cause}",
        "{owner} 的 `{event}` 钩子一直没有返回。{cause}",
    ),
    "hook_silent": (
        "The `{event}` hook of {owner} returns nothing and never calls next(). {cause}",
        "{owner} 的 `{event}` 钩子既没有返回值，也没有调用 next()。{cause}",
    ),
    "hook_threw": ("The `{event}` hook of {owner} throws. {cause}", "{owner} 的 `{event}` 钩子抛出了异常。{cause}"),
    "turn_unheard": ("The turn ends without the model being asked.", "这一轮对话没有请求模型就结束了。"),
    "reopen": ("After a restart, the session cannot be opened again. {error}", "重启后无法再打开该会话。{error}"),
    "reopen.hint": (
        "A plugin must not add event types of its own to a session log, or write to its file.",
        "插件不能向会话日志添加自定义事件类型，也不能改写日志文件。",
    ),
    "reopen_without": (
        "Its sessions open only while it is installed, so removing it would lock them. {error}",
        "它参与过的会话只有在它仍安装时才能打开，卸载后会话将被锁死。{error}",
    ),
    "reopen_without.hint": (
        "A plugin must not add event types of its own to a session log.",
        "插件不能向会话日志添加自定义事件类型。",
    ),
    "page_failed": (
        "The browser shows an error page in place of DSH. {error}",
        "浏览器显示的是错误页，而不是 DSH。{error}",
    ),
    "page_failed.hint": (
        "The browser half must register under the package's name, and use only modules and services that this DSH has.",
        "浏览器端必须以包名注册，并且只能使用当前 DSH 提供的模块和服务。",
    ),
    "page_hang": ("The page never finishes loading. {error}", "页面一直加载不完。{error}"),
    "page_blank": ("The page is blank, or is not DSH's. {error}", "页面空白，或者不是 DSH 的页面。{error}"),
    "page_part": ("A part of the page crashes. {error}", "页面的某个部分崩溃了。{error}"),
}
