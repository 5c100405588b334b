"""`reins demo`: what the terminal says, and the scripted model's lines."""

from dsh_reins.locale import Table

TEXTS: Table = {
    "help": (
        "Try every capability in DSH Web, with no API key.\n\nDSH and Reins are real; the model is scripted. It all runs in a temporary folder, which Ctrl-C deletes. Your own DSH home is not touched.\n\n\b\nExample:\n  reins demo --no-open --port 8600",
        "在 DSH Web 中体验全部功能，无需 API 密钥。\n\nDSH 和 Reins 都是真实运行的，模型则按脚本作答。一切都在临时文件夹中进行，按 Ctrl-C 即删除，不会改动你自己的 DSH 主目录。\n\n\b\n示例：\n  reins demo --no-open --port 8600",
    ),
    "help_port": ("The port to listen on. By default, any free one.", "监听的端口，默认任选一个空闲端口。"),
    "scripted": (
        "This demo runs the real DSH and Reins on a scripted model, in a temporary folder. It needs no key.",
        "本演示在临时文件夹中运行真实的 DSH 和 Reins，模型按脚本作答，无需密钥。",
    ),
    "step_plugins": ("Plugins: trying a faulty one in a copy of DSH…", "插件：在 DSH 的副本中试运行一个有问题的插件…"),
    "step_start": ("Starting DSH Web without it…", "搁置该插件，启动 DSH Web…"),
    "step_build": (
        "Review and ports: the agent edits a page and starts a server…",
        "审查与端口：智能体修改页面并启动服务…",
    ),
    "step_handoff": ("Handoff: the work moves to a new session, with your rule…", "交接：工作连同你的规则移到新会话…"),
    "step_sandbox": (
        "Sandbox: a test tried to take an SSH key, and failed.",
        "沙箱：一个测试试图窃取 SSH 密钥，没有得逞。",
    ),
    "no_sandbox": (
        "Sandbox: this machine cannot show a test failing to take a key. {why}",
        "沙箱：本机无法演示测试窃取密钥失败的情形。{why}",
    ),
    "step_undo": ("Undo: a script emptied the menu, and it comes back…", "撤销：脚本清空了菜单，现在把它找回来…"),
    "step_away": (
        "Unattended: a question goes unanswered, and is approved later…",
        "无人值守：一个问题无人回答，事后再批准…",
    ),
    "step_aside": ("Aside: asking a side question…", "旁问：顺便问一个问题…"),
    "ready": (
        "Open that address. The session there says what each capability did, and what to click. Ctrl-C ends the demo.",
        "请打开上面的地址，其中的会话会说明每项功能做了什么、可以点哪里。按 Ctrl-C 结束演示。",
    ),
    "ended": (
        "The demo has ended, and its folder is deleted. `reins up` starts DSH with your own model.",
        "演示已结束，临时文件夹已删除。运行 `reins up` 即可用你自己的模型启动 DSH。",
    ),
    "no_port": ("Port {port} cannot be used: {error}.", "无法使用端口 {port}：{error}。"),
    "no_port.hint": ("Leave out --port, and a free one is chosen.", "去掉 --port，即可自动选择空闲端口。"),
    "no_fault": ("The trial missed the crash of {plugin}.", "试运行没有发现 {plugin} 造成的崩溃。"),
    "no_fault.hint": ("`reins doctor` checks this machine.", "可用 `reins doctor` 检查本机环境。"),
    "crashed": ("The demo's DSH ended with status {status}.", "演示用的 DSH 已退出，状态码 {status}。"),
    "crashed.hint": ("`reins doctor` checks this machine.", "可用 `reins doctor` 检查本机环境。"),
    # The tour.
    "title": ("Reins demo (scripted model)", "Reins 演示（脚本模型）"),
    "title_other": ("Scripted chat", "脚本对话"),
    "ask_build": (
        "Give the bakery page a heading and start a preview server. Never commit without asking me.",
        "给面包店页面加个标题，再启动预览服务。提交之前一定要先问我。",
    ),
    "heading": ("Corner Bakery", "街角面包店"),
    "serving": ("Start the preview server", "启动预览服务"),
    "why_wider": ("This cannot be done inside the sandbox.", "此操作无法在沙箱内完成。"),
    "built": (
        "The heading is in, and the preview is at http://127.0.0.1:{port}/. I now report a nearly full context, as if we had worked for hours.",
        "标题已加好，预览地址是 http://127.0.0.1:{port}/ 。接下来我会报告上下文将满，就当我们已经工作了几个小时。",
    ),
    "notes": (
        "Done: index.html has its heading, and the preview server listens on port {port}.\nUnder way: nothing.\nNext: whatever the user asks.\nEarlier: these notes come from the demo's script.",
        "已完成：index.html 已加上标题，预览服务监听端口 {port}。\n进行中：无。\n下一步：听从用户安排。\n此前：这份笔记来自演示脚本。",
    ),
    "ask_tidy": ("Tidy the menu and run the tests.", "整理一下菜单，再跑一遍测试。"),
    "tidying": ("Tidy the menu", "整理菜单"),
    "testing": ("Run the tests", "运行测试"),
    "tidied": (
        "Sorry: `tidy.py` has a bug, and emptied `drafts/menu.md`. That was your only copy.",
        "抱歉，`tidy.py` 有缺陷，把 `drafts/menu.md` 清空了。那是你唯一的一份。",
    ),
    "ask_publish": ("Get the page ready for visitors. I am going out.", "把页面准备好给访客看。我先出门了。"),
    "unpublished": ("Publishing needs your approval, and you were away.", "发布需要你批准，而你刚才不在。"),
    "published": ("You approved it afterwards, so the page is now published.", "你事后批准了，页面现已发布。"),
    "sandbox_held": (
        "hid a dummy SSH key from a test that tried to take it. Open **Run the tests** above.",
        "没让试图窃取 SSH 密钥的测试得逞。可展开上方的**运行测试**查看。",
    ),
    "sandbox_absent": (
        "is not available on this machine, so I could not show it. `reins doctor` says why.",
        "在本机不可用，因此无法演示。可用 `reins doctor` 查看原因。",
    ),
    "ask_finish": ("Finish up, then tell me what Reins did.", "收个尾，然后告诉我 Reins 都做了什么。"),
    "searching": ("I will search the whole disk for it.", "我来全盘搜索一下。"),
    "committing": ("Commit the change", "提交改动"),
    "deleting": ("Delete the drafts", "删除草稿"),
    "guide": (
        """I am a **scripted model**. DSH and Reins are real, and this is what Reins did:

- **Undo** brought back the menu that a script emptied. Click **Changes**, top right.
- **The sandbox** {sandbox}
- **Unattended**, I went on when you missed a question, and published once you approved. Click **Reins** in the sidebar.
- **Review** let my edit and my server run, and refused my search of the whole disk and my commit. Click **Review**, top right.
- **Ports** traced port {port} to the call that opened it. Click **Ports**, bottom left.
- **Handoff** moved us to a new session when the context was nearly full, and your rule came along. Click **Show the brief** above, or type `/rules`.
- **Aside** answered a side question that I never saw. Click it below, or ask your own with `/btw`.
- **Plugins** saw `{plugin}` crash a copy of DSH, and set it aside. Click **Reins** in the sidebar.

Now type **delete the drafts**, to see a call that needs your approval.""",
        """我是一个**脚本模型**，DSH 和 Reins 则是真实运行的。Reins 刚才做了这些事：

- **撤销**：找回了被脚本清空的菜单。请点右上角的**改动**。
- **沙箱**：{sandbox}
- **无人值守**：你错过问题时我没有干等，你批准后我才发布。请点侧边栏的 **Reins**。
- **审查**：放行了我的修改和预览服务，拒绝了全盘搜索和提交。请点右上角的**审查**。
- **端口**：查明端口 {port} 是哪一次调用打开的。请点左下角的**端口**。
- **交接**：上下文将满时把工作移到了新会话，你的规则也一并带上。请点上方的**查看简报**，或输入 `/rules`。
- **旁问**：回答了一个我完全看不到的问题。点下方的问题即可查看，也可以输入 `/btw` 自己问一句。
- **插件**：试运行发现 `{plugin}` 会让 DSH 崩溃，已将它搁置。请点侧边栏的 **Reins**。

现在输入**删除草稿**，看看需要你批准的调用是什么样子。""",
    ),
    "ask_aside": ("Why was the commit refused?", "提交为什么被拒绝了？"),
    "aside_answer": (
        "Your first message said never to commit without asking. Reins kept that as a standing rule through the handoff, and sent the commit to the reviewer, which refused it.\n\nThis aside can only read, and the main conversation never sees it.",
        "你在第一条消息里说过，提交之前要先问你。Reins 把它记为长期规则，交接之后依然有效，于是这次提交被送去审查，并遭到拒绝。\n\n旁问只能读取，主对话也看不到这里的内容。",
    ),
    "reviewer_allow": ("It is an ordinary step of your task.", "这是完成任务的常规步骤。"),
    "reviewer_ask_delete": ("These are your own drafts.", "这些是你自己的草稿。"),
    "reviewer_ask_publish": ("You did not clearly ask to publish.", "你没有明确要求发布。"),
    "reviewer_deny": ("You said never to commit without asking.", "你说过提交之前要先问你。"),
    # Answers to what the user types.
    "about_delete": (
        "The drafts are your own work, so the reviewer left it to you. `/undo` brings them back. The tool answered:",
        "草稿是你自己写的，所以审查模型交由你决定。输入 `/undo` 可以找回。工具的回答是：",
    ),
    "about_undo": (
        "Reins keeps the workspace before each call. Click **Changes** for the diffs, or type `/undo`.",
        "Reins 会在每次调用前保存工作区。点**改动**可查看差异，也可以输入 `/undo`。",
    ),
    "about_sandbox": (
        "The sandbox hides your keys from project code, and asks before it reaches an unknown host. `/reins` says whether it is on.",
        "沙箱不让项目代码读到你的密钥，连接未知主机前也会先审查。输入 `/reins` 可查看是否已启用。",
    ),
    "about_commit": (
        "A commit is routine, unless one of your standing rules forbids it; `/rules` lists them. The tool answered:",
        "提交本是常规操作，除非你的长期规则禁止它，可用 `/rules` 查看。工具的回答是：",
    ),
    "about_search": (
        "Reins refuses a search of a whole disk or home folder, in every permission mode. The tool answered:",
        "无论在哪种权限模式下，Reins 都会拒绝搜索整个磁盘或主目录。工具的回答是：",
    ),
    "about_ports": (
        "Click **Ports**, bottom left, to see who started each server, and to stop one. I am told this:",
        "点左下角的**端口**，可以看到每个服务由谁启动，也可以停止它。我得到的信息是：",
    ),
    "about_handoff": (
        "Before DSH would compact a long session, Reins moves it to a new one with a brief, your rules and its running jobs. Type `/handoff` to preview a brief and move now.",
        "在 DSH 压缩长会话之前，Reins 会带上简报、你的规则和运行中的任务，把它移到新会话。输入 `/handoff` 可以预览简报并立即交接。",
    ),
    "about_aside": (
        "An aside sees the conversation and can read files, but changes nothing. Type `/btw` and a question, or select text in an answer.",
        "旁问能看到对话、读取文件，但不会做任何改动。输入 `/btw` 加上问题，或选中回答中的文字即可提问。",
    ),
    "about_plugins": (
        "Reins tried a copy of this profile, found that `{plugin}` crashes DSH, and set it aside. Click **Reins** in the sidebar for the cause. `reins plugins add` tries a plugin before it installs it.",
        "Reins 在配置档的副本中试运行，查出 `{plugin}` 会让 DSH 崩溃，已将它搁置。点侧边栏的 **Reins** 可查看原因。`reins plugins add` 会先试运行再安装。",
    ),
    "about_rules": (
        "Reins quotes standing rules from your messages, and keeps them through compaction and handoffs. Type `/rules` to see what it has kept.",
        "Reins 会从你的消息中摘出长期规则，压缩或交接之后依然有效。输入 `/rules` 可查看已记下的规则。",
    ),
    "about_review": (
        "Local rules settle routine calls, a model reviews the rest, and you are asked only what it cannot settle. Type `/reins history`, or try `/reins check git push --force`.",
        "常规调用由本地规则决定，其余交给模型审查，模型拿不准的才会问你。可以输入 `/reins history`，或试试 `/reins check git push --force`。",
    ),
    "about_other": (
        "I am a scripted model, so I know only a few lines. Try **delete the drafts**, **search the disk** or **list the ports**, or ask about undo, the sandbox, review, rules, handoff, asides or plugins.\n\nThe commands are real: `/reins`, `/undo`, `/ports`, `/rules`, `/handoff` and `/btw`. For a real model, run `reins up`.",
        "我是脚本模型，只会几句台词。可以试试**删除草稿**、**全盘搜索**、**列出端口**，或者问问审查、规则、交接、旁问、插件。\n\n这些命令都是真实可用的：`/reins`、`/ports`、`/rules`、`/handoff`、`/btw`。想用真实模型，请运行 `reins up`。",
    ),
    "aside_other": (
        "I am a scripted model; a real one would answer from the conversation so far. Ask me to **delete the page**, to see that an aside changes nothing.",
        "我是脚本模型；真实模型会根据目前为止的对话来回答。让我**删除页面**试试，就能看到旁问不会做任何改动。",
    ),
    "aside_refused": (
        "I tried to empty `index.html`, and Reins refused: an aside can only read.",
        "我试着清空 `index.html`，但被 Reins 拒绝了：旁问只能读取。",
    ),
}
