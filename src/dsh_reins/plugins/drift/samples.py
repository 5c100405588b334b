"""What a host would make of one request."""

from typing import Any

from dsh_reins.plugins.drift.contract import Fault, Method, Schema, admits, choices, nearest, type_of, wording


def faults(args: dict[str, Any], method: Method) -> list[Fault]:
    """The gateway refuses an unknown argument, but drops an unknown field inside one."""
    found = [Fault("missing", (name,)) for name in method.required if name not in args]
    for name, value in args.items():
        if schema := method.args.get(name):
            found += (each.under(name) for each in _Parse(schema).value(value, schema))
        else:
            found.append(Fault("refused", (name,)))
    return found


class _Parse:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._choices: dict[int, list[Schema]] = {}
        self._known: dict[tuple[int, int], list[Fault]] = {}
        """Without it, nested unions would cost twice as much at each level."""

    def value(self, value: object, schema: Schema) -> list[Fault]:
        if (key := (id(value), id(schema))) not in self._known:
            self._known[key] = self._union(value, schema)
        return self._known[key]

    def _union(self, value: object, schema: Schema) -> list[Fault]:
        """The host takes the first alternative that parses, whatever that drops."""
        if id(schema) not in self._choices:
            self._choices[id(schema)] = list(choices(schema, self._root))
        alternatives, attempts = self._choices[id(schema)], []
        for choice in alternatives:
            if admits(choice, type_of(value), value):
                attempts.append(found := self._inside(value, choice))
                if all(each.kind == "dropped" for each in found):
                    return found
        return nearest(attempts) if attempts else [Fault("invalid", (), wording(alternatives))]

    def _inside(self, value: object, choice: Schema) -> list[Fault]:
        if isinstance(value, list):
            return list(dict.fromkeys(each.under("[]") for item in value for each in self.value(item, choice.item)))
        if not isinstance(value, dict):
            return []
        found = [Fault("missing", (name,)) for name in choice.required if name not in value]
        for name, inner in value.items():
            if isinstance(member := choice.member(name), Schema):
                found += (each.under(name) for each in self.value(inner, member))
            else:
                found.append(Fault(member, (name,), ", ".join(choice.properties or ())))
        return found
