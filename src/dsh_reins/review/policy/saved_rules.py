"""The user's rules and opened paths, as the settings file holds them."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import msgspec
import tomlkit

from dsh_reins.config import Config
from dsh_reins.errors import BadInput, Refused
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.review import paths
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.place import Place
from dsh_reins.review.policy import user_rules
from dsh_reins.review.policy.settings import GuardSettings, ReviewSettings, Rule
from dsh_reins.review.shell.commands import new_trace, read_command
from dsh_reins.review.shell.state import State


class SavedRules:
    """Each method but `health` raises BadInput when the settings cannot be used."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._checked: ReviewSettings | None = None

    def rules(self) -> tuple[Rule, ...]:
        review = self._config.section("review", ReviewSettings)
        if review is not self._checked:
            for number, rule in enumerate(review.rules, 1):
                self._refuse(_fault(rule, number))
            self._checked = review
        return review.rules

    def opened_paths(self) -> tuple[str, ...]:
        opened = self._config.section("guard", GuardSettings).allow
        for path in opened:
            if not _is_absolute(path):
                self._refuse(Text("policy.relative_path", path=path))
        return opened

    def add(self, rules: Sequence[Rule], *, all_projects: bool = False) -> tuple[Rule, ...]:
        """Give the rules as they are saved. One that review offers names its project, which `all_projects` drops."""
        if all_projects:
            rules = [msgspec.structs.replace(rule, project="") for rule in rules]
        known = self.rules()
        added = [rule for rule in dict.fromkeys(rules) if rule not in known]
        for number, rule in enumerate(added, len(known) + 1):
            self._refuse(_fault(rule, number))

        def append(section: Any) -> None:
            listed = section.setdefault("rules", tomlkit.aot())
            for rule in added:
                entry = tomlkit.table() if isinstance(listed, tomlkit.items.AoT) else tomlkit.inline_table()
                entry.update(msgspec.to_builtins(rule))
                listed.append(entry)

        if added:
            self._config.edit("review", append)
        return tuple(rules)

    def remove(self, rule: Rule) -> None:
        """By its value, since the file may have changed after it was listed. Raises Refused if it is not there."""

        def drop(section: Any) -> None:
            listed = section.get("rules", [])
            places = [at for at, entry in enumerate(listed) if msgspec.convert(entry.unwrap(), Rule) == rule]
            if not places:
                raise Refused("policy.no_such_rule", rule=rule.command or rule.tool)
            for at in reversed(places):
                _drop_entry(section, at)

        # Not `rules()`: a rule whose example fails can be removed too.
        self._config.section("review", ReviewSettings)
        self._config.edit("review", drop)

    def health(self) -> Check:
        title = Text("policy.health")
        try:
            detail = Text("policy.healthy", rules=len(self.rules()), opened=len(self.opened_paths()))
        except BadInput as problem:
            return Check("settings", title, "fail", Text("policy.narrowed", reason=problem.reason), problem.hint)
        return Check("settings", title, "ok", detail)

    def _refuse(self, fault: Text | None) -> None:
        if fault:
            raise BadInput("base.settings", path=self._config.path, error=fault)


def _drop_entry(section: Any, at: int) -> None:
    """To tomlkit, the comments above a table end the table before it. They must outlive that one."""
    listed = section["rules"]
    below = ""
    if isinstance(listed, tomlkit.items.AoT):
        trailing = takewhile(lambda pair: pair[0] is None, reversed(listed[at].value.body))
        below = "".join(reversed([item.as_string() for _, item in trailing])).lstrip("\r\n")
    del listed[at]
    if not listed:
        del section["rules"]
    if below and at < len(listed):
        listed[at].trivia.indent = below + listed[at].trivia.indent
    elif below:
        (listed[-1] if listed else section).add(tomlkit.items.Whitespace(below))


def _is_absolute(path: str) -> bool:
    return paths.is_absolute(path) or path == "~" or path.startswith(("~/", "~\\"))


def _fault(rule: Rule, number: int) -> Text | None:
    if bool(rule.command.strip()) == bool(rule.tool):
        return Text("policy.rule_shape", number=number)
    if rule.project and not _is_absolute(rule.project):
        return Text("policy.rule_project", number=number, path=rule.project)
    for example in rule.match:
        if not _matches_example(rule, example):
            return Text("policy.rule_misses", number=number, example=example)
    for example in rule.not_match:
        if _matches_example(rule, example):
            return Text("policy.rule_hits", number=number, example=example)
    return None


def _matches_example(rule: Rule, example: str) -> bool:
    if rule.tool:
        return user_rules.matches_tool(rule, example)
    trace = new_trace(Place("/workspace", "/home/user"), Facts(), confined=True)
    read_command(trace, "bash", example, State((trace.place.workspace,)))
    return any(user_rules.matches_command(rule, argv) for argv in trace.commands)
