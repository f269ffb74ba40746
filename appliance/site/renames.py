"""Which names in a new site file are old things, renamed."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from appliance.site.schema import Site
from broker.messages.shift import Renames


def renames_between(old: Site, new: Site, stated: Renames | None = None) -> Renames:
    """A form states them. In an edit by hand, they are entries where only the name differs."""
    stated = stated or Renames(
        tables=_renamed(old.tables, new.tables),
        services=_renamed(old.services, new.services),
        staff=_renamed([each for each in old.staff if each.pin], new.staff),
    )
    return stated.model_copy(update={"sections": _sections(old, new, stated.tables)})


def _renamed(old: Sequence[BaseModel], new: Sequence[BaseModel]) -> dict[str, str]:
    def by_name(entries: Sequence[BaseModel]) -> dict[str, list[object]]:
        found: dict[str, list[object]] = {}
        for fields in (each.model_dump(exclude={"joins"}) for each in entries):
            found.setdefault(fields.pop("name"), []).append(fields)
        return found

    before, after = by_name(old), by_name(new)
    gone = [name for name in before if name not in after]
    come = [name for name in after if name not in before]
    pairs = {}
    for name in gone:
        if alike := next((each for each in come if after[each] == before[name]), None):
            pairs[name] = alike
            come.remove(alike)
    return pairs


def _sections(old: Site, new: Site, tables: Mapping[str, str]) -> dict[str, str]:
    """A section is only a word on its tables. It is renamed when they all go to one new one."""
    pairs = {}
    for name in old.sections.keys() - new.sections.keys():
        names = (tables.get(spec.name, spec.name) for spec in old.sections[name])
        now_in = {new.table[each].section for each in names if each in new.table}
        if len(now_in) == 1 and not now_in & old.sections.keys():
            pairs[name] = now_in.pop()
    return pairs
