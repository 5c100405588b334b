"""What breaks for a client that was written against an earlier form of a method."""

from dsh_reins.plugins.drift.contract import Fault, Method, Schema, admits, choices, nearest, wording


def faults(old: Method, new: Method) -> list[Fault]:
    """Every request that was good must still be, and every field of the answer must still be there."""
    found = [Fault("stream")] * (old.stream != new.stream)
    found += (Fault("missing", (name,)) for name in new.required if name not in old.required)
    for name, schema in old.args.items():
        if name in new.args:
            found += (each.under(name) for each in _difference(schema, new.args[name]))
        else:
            found.append(Fault("refused", (name,)))
    lost = (each for each in _difference(old.result, new.result) if each.kind in ("dropped", "refused"))
    return found + [Fault("unanswered", each.keys) for each in lost]


def _difference(old: Schema, new: Schema) -> list[Fault]:
    return [] if old == new else _Comparison(old, new).between(old, new)


class _Comparison:
    def __init__(self, old: Schema, new: Schema) -> None:
        self._old, self._new = old, new
        self._known: dict[tuple[int, int], tuple[list[Fault], Schema, Schema]] = {}
        """By identity. The two are kept with it, so that their ids stay theirs."""

    def between(self, old: Schema, new: Schema) -> list[Fault]:
        alternatives = list(choices(new, self._new))
        found = (each for choice in choices(old, self._old) for each in self._among(choice, alternatives))
        return list(dict.fromkeys(found))

    def _once(self, old: Schema, new: Schema) -> list[Fault]:
        if (key := (id(old), id(new))) not in self._known:
            self._known[key] = [], old, new  # For a schema that holds itself.
            self._known[key] = self._inside(old, new), old, new
        return self._known[key][0]

    def _among(self, old: Schema, alternatives: list[Schema]) -> list[Fault]:
        attempts = [self._once(old, new) for new in alternatives if admits(new, old.type, old.const)]
        if not attempts:
            return [Fault("invalid", (), wording(alternatives))]
        found = nearest(attempts)
        # When a tagged branch is gone, how it differs from the nearest other one says nothing.
        tags = [each for each in found if each.kind == "invalid" and len(each.keys) == 1]
        return tags if tags and len(attempts) > 1 else found

    def _inside(self, old: Schema, new: Schema) -> list[Fault]:
        if old.type == "array":
            return [each.under("[]") for each in self.between(old.item, new.item)]
        found = [Fault("missing", (name,)) for name in new.required if name not in old.required]
        members = (old.properties or {}) | ({"*": old.others} if isinstance(old.others, Schema) else {})
        for name, schema in members.items():
            if isinstance(member := new.member(name), Schema):
                found += (each.under(name) for each in self.between(schema, member))
            else:
                found.append(Fault(member, (name,), ", ".join(new.properties or ())))
        return found
