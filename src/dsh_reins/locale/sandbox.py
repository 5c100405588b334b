from dsh_reins.locale import Table

TEXTS: Table = {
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
