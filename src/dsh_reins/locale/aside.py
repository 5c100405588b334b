from dsh_reins.locale import Table

TEXTS: Table = {
    "title": ("Asides", "旁问"),
    "ready": ("Ready", "可用"),
    "lacking": ("Off: this DSH lacks {names}.", "已停用：此版本的 DSH 缺少 {names}。"),
    "upgrade": ("Upgrade DSH.", "请升级 DSH。"),
    "refusal": (
        "This aside is read-only, so the call did not run. {why} Answer from what you can read. To do more, the user can promote the aside to a session.",
        "旁问是只读的，因此该调用没有执行。{why}请根据能读到的内容作答。如需更多操作，用户可以把旁问转为正式会话。",
    ),
    "no_escalation": ("Nobody can widen its sandbox.", "任何人都不能放宽它的沙箱。"),
    "not_a_read": (
        "Only plain reads and searches that need no approval run here.",
        "这里只能执行无需审批的读取和搜索。",
    ),
    "unknown": ("There is no aside {aside}.", "不存在旁问 {aside}。"),
    "unknown.hint": ("It may have been promoted to a session.", "它可能已转为正式会话。"),
    "nested": ("An aside cannot have an aside.", "不能在旁问中再开旁问。"),
    "nested.hint": ("Ask it as a follow-up.", "请直接追问。"),
    "no_question": ("There is no question to ask.", "没有要问的问题。"),
    "no_question.hint": ("For example: /btw why did that test fail?", "例如：/btw 那个测试为什么失败？"),
    "long_question": ("The question is over {limit:,} characters.", "问题超过了 {limit:,} 个字符。"),
    "long_question.hint": (
        "Put the long part in a file, and name the file.",
        "请把较长的内容存成文件，再在问题中给出文件名。",
    ),
    "long_quote": ("The selected text is over {limit:,} characters.", "选中的文字超过了 {limit:,} 个字符。"),
    "long_quote.hint": ("Select less, or ask about the whole answer.", "请少选一些，或针对整条回答提问。"),
    "no_title": ("An aside needs a name.", "旁问的名称不能为空。"),
    "not_waiting": ("That question has already been sent, or removed.", "该问题已经发出，或已被移除。"),
    "busy": ("This aside still has a question to answer.", "这条旁问还有问题没有答完。"),
    "busy.hint": ("Let it finish, then promote it.", "请等它答完再转为会话。"),
    "kept": (
        "Kept as “{title}” under this session's Asides in DSH Web ({aside}).",
        "已保存在 DSH Web 本会话的“旁问”中：“{title}”（{aside}）。",
    ),
    "answered": ("{answer}\n\n{kept}", "{answer}\n\n{kept}"),
    "still_running": ("The aside is still answering. {kept}", "旁问仍在作答。{kept}"),
    "no_answer": ("The aside got no answer: {error}", "旁问没有得到回答：{error}"),
    "no_answer.hint": ("{kept} You can try again there.", "{kept}可以在那里重试。"),
    "empty_reply": ("the model wrote nothing.", "模型没有输出任何内容。"),
}
