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
    "unknown-tool": ("No local rule knows the tool {subject}.", "本地规则不认识工具 {subject}。"),
}
