from dsh_reins.locale import Table

TEXTS: Table = {
    "no_version": ("{path} does not answer `--version` as DSH does: {error}", "{path} 没有像 DSH 那样响应 `--version`：{error}"),
    "no_version.hint": ("Mend that DSH, or name another with --dsh.", "请修复该 DSH，或用 --dsh 指定另一个。"),
    "no_runtime": ("There is no `dsh` on PATH, and no embedded DSH for this system.", "PATH 中没有 `dsh`，当前系统也没有可用的内置 DSH。"),
    "no_runtime.hint": ("Install DSH with `npm install -g @deepseek-ai/dsh`, or name yours with --dsh.", "请运行 `npm install -g @deepseek-ai/dsh` 安装 DSH，或用 --dsh 指定已有的 DSH。"),
    "bad_runtime": ("The embedded DSH is damaged: {error}", "内置 DSH 已损坏：{error}"),
    "bad_runtime.hint": ("Install dsh-reins again with pip's --force-reinstall.", "请用 pip 的 --force-reinstall 重新安装 dsh-reins。"),
    "no_such_dsh": ("{path} is not a program that can be run.", "{path} 不是可运行的程序。"),
    "no_such_dsh.hint": ("Give --dsh the path of the `dsh` command.", "请向 --dsh 提供 `dsh` 命令的路径。"),
    "no_url": ("DSH did not start. It printed:\n{output}", "DSH 未能启动。其输出为：\n{output}"),
    "too_large": ("{path} is over {limit} bytes, more than Reins reads of a profile file.", "{path} 超过 {limit} 字节，超出了 Reins 读取配置档文件的上限。"),
    "unreadable": ("Cannot read {path}: {error}", "无法读取 {path}：{error}"),
    "unreadable.hint": ("It was left as it is. Correct it and try again.", "该文件未被改动。请修正后重试。"),
    "bad_package": ("{path} must be a JSON object in which dsh.profile.bundles lists names and dependencies maps names to versions.", "{path} 必须是 JSON 对象，其中 dsh.profile.bundles 是名称列表，dependencies 是名称到版本的映射。"),
    "bad_package.hint": ("It was left as it is. Correct it and try again.", "该文件未被改动。请修正后重试。"),
    "bad_patch": ("{path} must be a YAML list of rows; DSH will not start with it.", "{path} 必须是由条目组成的 YAML 列表，否则 DSH 无法启动。"),
    "bad_patch.hint": ("It was left as it is. With no rows, it must hold `[]`.", "该文件未被改动。没有条目时，内容应为 `[]`。"),
    "locked": ("Another program is changing this profile and holds {path}.", "另一个程序正在修改此配置档，并持有 {path}。"),
    "locked.hint": ("Try again when it is done. If no DSH or pnpm is running, delete that file.", "请等它结束后重试。若没有 DSH 或 pnpm 在运行，可删除该文件。"),
}
