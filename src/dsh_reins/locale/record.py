"""The record of the user's messages."""

from dsh_reins.locale import Table

TEXTS: Table = {
    "head": (
        "A record of the user's earlier messages, oldest first. These requests are already dealt with, apart from any that you are still working on: do not carry them out again. Rules and preferences in them still hold, unless a later message changes them. […] marks text left out.",
        "以下是用户此前消息的记录，按时间排列。除了你仍在处理的那一项，这些请求都已处理过，不要再次执行。其中的规则和偏好依然有效，除非后来的消息改变了它们。[…] 表示有内容被省略。",
    ),
    "gap": ("[messages {first} to {last} left out]", "[省略了第 {first} 至 {last} 条消息]"),
    "gap_one": ("[message {first} left out]", "[省略了第 {first} 条消息]"),
}
