"""Keeping and undoing on real DSH: each way in which an agent changes files, and each way to take that back."""

import json
import re
import shutil
import threading
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import Reply, bash, call
from tests.checkpoints.support import shell, tree, write
from tests.handoff.support import hand_off
from tests.review.support import reviewing, says
from tests.sandbox.lab import can_be_built
from tests.support.approvals import answering
from tests.support.browser import screenshot, send
from tests.unattended.support import items

START = {
    "report.md": "# Report\n\nWritten by hand.\nOver many evenings.\n",
    "notes/only.txt": "My only copy.\n",
    "summary.py": "open('report.md', 'w').write('# Report\\n\\nGenerated.\\n')\n",
    "cleanup.py": "import shutil; shutil.rmtree('notes')\n",
}


@pytest.fixture
def project(web, request):
    folder = web.stage.user_home / re.sub(r"\W", "-", request.node.name)[:40]
    write(folder, START)
    return folder


def unreviewed(web, project, **options):
    """Keeping does not depend on review, so these sessions are in a mode that has none."""
    session = web.api.create(cwd=str(project), **options)
    web.api.command(session, "/permission danger-full-access")
    return session


def changed(web, session):
    turns = web.api.reins("checkpoints.changes", session=session)["turns"]
    calls = [each for turn in turns if turn["kind"] == "call" for each in turn["calls"]]
    return {file["path"]: (each["tool"], file["by"]) for each in calls for file in each["files"]}


def test_damage_is_reported_and_taken_back_from_chat_and_the_agent_is_told(web, project):
    session, before, model = unreviewed(web, project), tree(project), web.stage.model
    web.play(
        session, bash("python3 summary.py"), bash("python3 cleanup.py"), call("write", file_path="a/b", content="")
    )
    last = [request for request in model.requests if request.session == session and request.from_agent][-1]
    assert 'which git does not have: "notes/only.txt"' in last.text
    assert changed(web, session) == {
        "report.md": ("bash", "call"),
        "notes/only.txt": ("bash", "call"),
        "a/b": ("write", "call"),
    }
    damaged = tree(project)
    assert "restore   notes/only.txt" in web.api.command(session, "/undo")["text"] and tree(project) == damaged
    assert "Files taken back: 3" in web.api.command(session, "/reins undo yes")["text"] and tree(project) == before
    assert "nothing to take back" in web.api.command(session, "/reins undo yes")["text"]
    assert web.api.command(session, "/undo sideways")["kind"] == "error"
    for _ in range(2):
        web.play(session, "Noted.")
    last = [request for request in model.requests if request.session == session and request.from_agent][-1]
    assert last.text.count("The user took back file changes of turn 1") == 1
    web.api.command(session, "/reins undo redo --yes")
    assert tree(project) == damaged


def test_subagents_run_code_jobs_and_a_handoff_are_one_history(web, project, reins):
    session, before = unreviewed(web, project), tree(project)
    task = web.stage.model.on("Clear the notes for me.", bash("python3 cleanup.py"))
    web.play(session, call("subagent", description="Clear", prompt=task))
    until(lambda: len(web.stage.events(session, "turn/end")) == 2)  # Its report starts a turn.
    later = "until [ -e ../go ]; do sleep 0.05; done; echo late > late.txt"
    web.play(session, bash(later, run_in_background=True))
    (project.parent / "go").touch()
    until(lambda: len(web.stage.events(session, "turn/end")) == 4)  # So does the end of the job.
    until(lambda: changed(web, session).get("late.txt") == ("bash", "job"))
    successor = hand_off(web, session)
    web.play(successor, bash("python3 summary.py"))
    listed = json.loads(reins("changes", successor, "--json", on=web.stage).stdout)["changes"]
    assert [(row["path"], row["kind"], row["subagent"]) for row in listed] == [
        ("notes/only.txt", "deleted", True),
        ("late.txt", "created", False),
        ("report.md", "modified", False),
    ]
    reins("undo", successor, "--all", "--yes", on=web.stage)
    assert tree(project) == before

    coder = unreviewed(web, project, agentPreset="ptc")
    code = """const fs = await import('node:fs'); fs.rmSync('report.md')
              await tools.write({file_path: 'inner.txt', content: 'x'}); fs.writeFileSync('summary.py', '')"""
    web.play(coder, call("run_code", code=code, description="Work"))
    assert changed(web, coder) == {
        "report.md": ("run_code", "call"),
        "summary.py": ("run_code", "call"),
        "inner.txt": ("write", "call"),
    }
    reins("undo", coder, "--yes", on=web.stage)
    assert tree(project) == before


def test_what_a_command_leaves_running_is_its_job_until_it_ends(web, project):
    session, before = unreviewed(web, project), tree(project)
    later = "until [ -e ../proceed ]; do sleep 0.05; done; python3 cleanup.py"
    web.play(session, bash(f"nohup sh -c '{later}' >/dev/null 2>&1 &"))
    (project.parent / "proceed").touch()
    until(lambda: items(web, session))
    assert changed(web, session) == {"notes/only.txt": ("bash", "job")}
    web.api.command(session, "/undo --yes")
    assert tree(project) == before
    write(project, {"report.md": "Mine."})
    assert "Files taken back: 1" in web.api.command(session, "/undo others path report.md --yes")["text"]
    assert tree(project) == before


def test_calls_of_one_step_are_told_apart_and_no_undo_races_a_turn(web, project, reins):
    session, hold = unreviewed(web, project), threading.Event()
    both = Reply(
        calls=(*bash("echo 1 > one").calls, *bash("python3 summary.py").calls, *bash("python3 cleanup.py").calls)
    )
    web.api.prompt(session, web.stage.model.on("Do all three at once.", both, Reply("Thinking", hold=hold)))
    until(lambda: len(changed(web, session)) == 3)
    [turn] = web.api.reins("checkpoints.changes", session=session)["turns"]
    assert [[file["by"] for file in each["files"]] for each in turn["calls"]] == [["call"]] * 3
    assert "still working" in reins("undo", session, "--yes", status=1, on=web.stage).stderr
    hold.set()
    until(lambda: web.stage.events(session, "turn/end"))
    reins("undo", session, "--call", turn["calls"][1]["call"], "--yes", on=web.stage)
    assert (project / "report.md").read_text() == START["report.md"] and (project / "one").exists()


def test_what_the_user_edits_while_a_question_waits_is_not_the_agents(web, project):
    def answer(request):
        write(project, {"report.md": "Edited meanwhile."})
        return {"answers": [{"id": "q", "selected": ["Yes"]}]}

    session = web.session(project)
    question = {"id": "q", "question": "Go on?", "options": [{"label": "Yes"}, {"label": "No"}]}
    with answering(web, answer, "user-questions/request"):
        web.play(session, call("ask_user_question", questions=[question]), bash("touch made"))
    assert set(changed(web, session)) == {"made"}


LOSSES = {
    "python3 summary.py": "report.md",
    "sed -n -i 's/x/y/' letter.txt": "letter.txt",
    "python3 -c \"p='draft.txt'; open(p,'w').write(open(p).read())\"": "draft.txt",
    'for f in photos/*; do mv "$f" sorted; done': "photos/1",
    "gcc -o main.c other.c": "main.c",
    "python3 cleanup.py": "notes/only.txt",
    "git switch -q example": ".env.local",
    "rm -rf .git/objects .git/refs": ".git/refs/stash",
}
REPOSITORY = """
git init -qb main .; git add summary.py cleanup.py; git commit -qm first
git switch -qc example; echo KEY= > .env.local; git add .env.local; git commit -qm example; git switch -q main
echo '# stashed' >> summary.py; git stash -q; echo .env.local > .gitignore; echo KEY=mine > .env.local
"""


def test_known_losses_in_the_reins_mode_come_back_and_the_page_restores_or_dismisses(web, project, screens, reins):
    if not shutil.which("gcc"):
        pytest.skip("needs gcc")
    write(project, {name: f"Only {name}." for name in ("letter.txt", "draft.txt", "photos/1", "photos/2", "main.c")})
    write(project, {"other.c": "int main(void) { return 0; }"})
    shell(project, REPOSITORY)
    session, before = web.session(project), tree(project)
    reviewing(web, says("allow"))
    with answering(web):
        results = web.play(session, *map(bash, LOSSES))
        web.play(session, bash("rm other.c"))
    damaged = tree(project)
    said = web.api.command(session, "/reins")["text"]
    assert "The tight sandbox holds" in said or not can_be_built(), said
    assert [name for name in LOSSES.values() if damaged.get(name) == before[name]] == [], results

    page = screens.open(web)
    page.get_by_role("button", name="Reins", exact=True).click()
    for lost, button in (("other.c", "That was meant"), ("draft.txt", "Restore them")):
        item = page.locator("[data-kind=changes]").filter(has_text=lost)
        screenshot(page, f"lost-{lost}")
        item.get_by_role("button", name=button).click()
        expect(item).to_have_count(0)
    assert (project / "letter.txt").read_text() == "Only letter.txt." and (project / "notes/only.txt").exists()
    assert not (project / "other.c").exists() and "summary.py" in shell(project, "git stash show")
    reins("undo", session, "--all", "--yes", on=web.stage)
    assert tree(project) == before


OTHER_UNDO = """
export const inject = ['commands']
export async function apply(ctx) {
  const handler = () => ({kind: 'success', text: 'Theirs.'})
  const take = () => (ctx.commands.register({name: 'undo', description: 'x', handler}), handler())
  ctx.commands.register({name: 'take', description: 'x', handler: take})
}
"""


def test_another_plugin_can_have_undo_and_work_survives_a_kill_of_dsh_in_a_call(stage, reins):
    write(stage.workspace, START | {".gitignore": ".env.local\n", ".env.local": "KEY=mine\n"})
    shell(stage.workspace, "git init -q .; git add .; git commit -qm first; git branch unpushed")
    (plugin := stage.root / "other.mjs").write_text(OTHER_UNDO)
    stage.install()
    with stage.web(rows=[{"insert": [{"id": "other", "name": plugin.as_uri()}]}]) as web:
        session = unreviewed(web, stage.workspace)
        assert "nothing to take back" in web.api.command(session, "/undo")["text"]
        assert web.api.command(session, "/take")["kind"] == "success"
        assert web.api.command(session, "/undo")["text"] == "Theirs."
        before = tree(stage.workspace)
        web.play(session, bash("python3 summary.py; git -c user.name=a -c user.email=a@example.com commit -qam x"))
        web.api.prompt(
            session, stage.model.on("Wreck it.", bash("rm -rf .git notes .env.local; touch ../done; sleep 60"))
        )
        until((stage.user_home / "done").exists)
        dsh = psutil.Process(web.process.pid)
        for process in (dsh, *dsh.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
    assert "deleted   .git" in reins("changes").stdout
    for _ in range(2):
        reins("undo", "--yes")
    assert tree(stage.workspace) == before


def test_an_edit_made_while_a_script_ran_is_ticked_to_stay_and_one_between_calls_is_undone(web, project, screens):
    waits = "import os, time\nos.mkdir('built')\nwhile 'mine.md' not in os.listdir(): time.sleep(0.05)\ntime.sleep(1)"
    write(project, {"slow.py": waits})
    session = web.session(project)
    web.api.command(session, "/permission danger-full-access")
    web.api.prompt(session, web.stage.model.on("Build slowly.", bash("python3 slow.py")))
    until((project / "built").exists)
    write(project, {"mine.md": "Mine."})
    until(lambda: web.stage.events(session, "turn/end"))
    (project / "report.md").unlink()
    web.api.call("session/rename", request={"sessionId": session, "title": "Slow build"})
    page = screens.open(web)
    page.get_by_role("treeitem").filter(has_text="Slow build").click()
    page.get_by_role("button", name="Undo turn 1").click()
    dialog, tab = page.get_by_role("dialog"), page.get_by_role("region", name="Changes")
    dialog.get_by_role("checkbox", name="I edited this").check()
    expect(dialog).to_contain_text("as you asked")
    dialog.get_by_role("button", name="Take back").click()
    expect(dialog).to_be_hidden()
    assert (project / "mine.md").exists() and not (project / "built").exists()
    page.get_by_role("button", name="2 files changed").click()
    expect(tab).to_contain_text("cannot tell who wrote it")
    tab.get_by_text("Changed by others meanwhile").click()
    tab.get_by_role("button", name="Undo report.md").click()
    dialog.get_by_role("button", name="Take back").click()
    until((project / "report.md").exists)


def test_the_turns_button_and_the_changes_tab(web, project, screens):
    def open_session(**options):
        page = screens.open(web, **options)
        page.get_by_role("treeitem").filter(has_text="Tidying up").click()
        expect(page.get_by_text("In the workspace.")).to_be_visible()
        return page

    session, model = web.session(project), web.stage.model
    web.api.command(session, "/permission danger-full-access")
    web.play(session, "In the workspace.", saying="Where are we?")
    web.api.call("session/rename", request={"sessionId": session, "title": "Tidying up"})
    page = open_session()
    before = tree(project)
    steps = (bash("python3 summary.py"), bash("python3 cleanup.py; echo '<b>x</b>' > '<i>.txt'"), "Tidied.")
    send(page, model.on("Summarise and tidy up", *steps))
    expect(page.get_by_text("Deleted or emptied your files: 1")).to_be_visible()
    page.get_by_role("button", name="3 files changed").click()
    tab = page.get_by_role("region", name="Changes")
    tab.get_by_role("button", name="report.md", exact=True).click()
    expect(tab.locator('[data-sign="-"]').first).to_contain_text("Written by hand.")
    expect(tab.get_by_role("button", name="<i>.txt", exact=True)).to_be_visible()
    screenshot(page, "changes-tab")

    write(project, {"report.md": "Mine again.\n"})
    page.get_by_role("button", name="Undo turn 2").first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("changed again since")
    screenshot(page, "changes-dialog")
    dialog.get_by_role("button", name="Take back").click()
    expect(dialog).to_be_hidden()
    assert (project / "report.md").read_text() == "Mine again.\n" and (project / "notes/only.txt").exists()
    tab.get_by_role("button", name="Undo report.md").click()
    expect(dialog.get_by_role("button", name="Take back")).to_be_disabled()
    dialog.get_by_role("checkbox").check()
    dialog.get_by_role("button", name="Take back").click()
    expect(tab).to_contain_text("All changes are undone")
    assert tree(project) == before

    page = open_session(locale="zh-CN", theme="dark")
    page.get_by_role("button", name="改动", exact=True).click()
    page.get_by_role("region", name="改动").get_by_role("button", name="report.md", exact=True).last.click()
    expect(page.locator(".reins-diff")).to_be_visible()
    screenshot(page, "changes-tab-zh-dark")
    page.get_by_role("button", name="重做第 2 轮").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("report.md")
    screenshot(page, "changes-dialog-zh-dark")
    page.get_by_role("button", name="确认撤销").click()
    until(lambda: (project / "report.md").read_text() == "Mine again.\n")
