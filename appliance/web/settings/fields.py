"""A form for any table of the site file, made from its schema, so that the two cannot drift."""

import datetime as dt
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from flask import request
from pydantic import BaseModel, ValidationError

from appliance.site.mistakes import in_plain_words
from appliance.web.forms import posted, posted_list
from appliance.web.hub import Refused
from appliance.web.settings.document import Entry, put
from broker.notation import plainly
from broker.settings.base import KeysDisagree

Options = Sequence[tuple[str, str]]

_INPUTS: dict[object, str] = {
    bool: "switch",
    int: "number",
    float: "number",
    str: "text",
    dt.time: "time",
    dt.date: "date",
}


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    hint: str
    input: str
    """One of `_INPUTS`, or `menu`, `ticks`, `order`, `list` or `pairs`."""
    holds: object
    """The type of its value, or of each of its values."""
    shown: Any
    options: Options = ()
    columns: Sequence[str] = ()
    required: bool = False
    blank_allowed: bool = False

    def typed(self) -> Any:
        """What the form says, in the same shape as `shown`."""
        if self.input in ("ticks", "order"):
            return [value for value in request.form.getlist(self.key) if value]
        if self.input == "list":
            return posted_list(self.key)
        if self.input == "pairs":
            names, values = (request.form.getlist(f"{self.key}.{side}") for side in "ab")
            pairs = zip(map(str.strip, names), map(str.strip, values), strict=False)
            return {name: value for name, value in pairs if name or value}
        return posted(self.key)

    def for_the_file(self, typed: Any) -> object:
        if isinstance(typed, dict):
            return {name: self.for_the_file(value) for name, value in typed.items()}
        if isinstance(typed, list):
            return [self.for_the_file(value) for value in typed]
        if self.holds is bool:
            return typed == "true"
        try:
            return self.holds(typed) if self.holds in (int, float) else typed
        except ValueError:
            number = "a whole number" if self.holds is int else "a number"
            raise Refused(f"{self.label}: this must be {number}.", self.key) from None


class Form:
    def __init__(
        self,
        heading: str,
        model: type[BaseModel],
        current: BaseModel | None,
        options: Mapping[str, Options] | None = None,
    ) -> None:
        self._heading, self._model = heading, model
        self.settings: list[Setting] = []
        words = _labels().get(heading, {})
        for key, field in model.model_fields.items():
            said = words.get(key, {})
            default = None if field.is_required() else field.get_default(call_default_factory=True)
            kind, holds, choices = _input_for(field.annotation, (options or {}).get(key, ()))
            if kind and not said.get("hidden"):
                setting = Setting(
                    key=key,
                    label=said.get("label") or plainly(key),
                    hint=said.get("hint", field.description or ""),
                    input=said.get("input", kind),
                    holds=holds,
                    shown=_as_typed(getattr(current, key) if current else default),
                    options=[(value, said.get(value, text)) for value, text in choices],
                    columns=said.get("columns", ("Name", "Value")),
                    required=field.is_required(),
                    blank_allowed=NoneType in get_args(field.annotation),
                )
                self.settings.append(setting)

    def write_to(self, table: Entry) -> None:
        """Only what was changed is written, so that a default stays a default."""
        changed = (each for each in self.settings if each.typed() != each.shown)
        put(table, {each.key: _value_of(each) for each in changed})
        try:
            self._model.model_validate(table.unwrap() if hasattr(table, "unwrap") else table)
        except ValidationError as error:
            mistake = error.errors()[0]
            if isinstance(clash := mistake.get("ctx", {}).get("error"), KeysDisagree):
                raise refusal(self._heading, clash.key, clash.on_a_form) from None
            key = str(mistake["loc"][0]) if mistake["loc"] else ""
            raise refusal(self._heading, key, in_plain_words(mistake)) from None


def refusal(heading: str, key: str, why: str) -> Refused:
    """For the box that shows this key of the site file."""
    label = _labels().get(heading, {}).get(key, {}).get("label") or plainly(key)
    return Refused(f"{label or 'Not saved'}: {why}{'' if why[-1] in '.?' else '.'}", key)


def _value_of(setting: Setting) -> object:
    return None if setting.typed() == "" else setting.for_the_file(setting.typed())


def _input_for(annotation: Any, options: Options) -> tuple[str | None, object, Options]:
    """No input suits a nested table: that is left to the file."""
    held = _bare(annotation)
    origin, parts = get_origin(held), get_args(held)
    if origin in (tuple, dict):
        kind, holds, options = _input_for(parts[-1 if origin is dict else 0], options)
        several = "pairs" if origin is dict else "ticks" if options else "list"
        return several if kind in ("menu", *_INPUTS.values()) else None, holds, options
    if origin is Literal or (isinstance(held, type) and issubclass(held, Enum)):
        values = parts or [member.value for member in held]
        named = [(str(each), plainly(str(each))) for each in values]
        return "menu", type(values[0]), named
    return "menu" if options else _INPUTS.get(held), held, options


def _bare(annotation: Any) -> Any:
    """Without its bounds, and without "or None"."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return _bare(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation


def _as_typed(value: object) -> Any:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.10g}"
        case dt.time():
            return f"{value:%H:%M}"
        case dict():
            return {str(name): _as_typed(each) for name, each in value.items()}
        case tuple():
            return [_as_typed(each) for each in value]
    return str(value)


@cache
def _labels() -> dict[str, dict[str, dict[str, Any]]]:
    return tomllib.loads(files(__package__).joinpath("labels.toml").read_text(encoding="utf-8"))
