"""The catalogue: the TOML files beside this one, with the site's own wording laid over them.

Each sentence is a table with `en` and `es`. `{restaurant}` may stand in any of them.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from importlib.resources import files

from appliance.site.schema import Site
from appliance.site.values import did_you_mean
from broker import notation
from broker.messages.vocabulary import Language

MAX_SENTENCE_CHARACTERS = 640

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def defaults() -> dict[str, dict[str, str]]:
    """Each key's sentence, by language."""
    sentences: dict[str, dict[str, str]] = {}
    for file in sorted(files(__package__).iterdir(), key=lambda each: each.name):
        if file.name.endswith(".toml"):
            subject = tomllib.loads(file.read_text(encoding="utf-8"))
            if twice := sentences.keys() & subject:
                raise ValueError(f"{file.name} repeats the keys {sorted(twice)}")
            sentences |= subject
    return sentences


def sentence(site: Site, key: str, language: Language) -> str:
    return site.wording.get(language, {}).get(key) or defaults()[key][language]


def whole_catalogue(site: Site) -> dict[Language, dict[str, str]]:
    return {each: {key: sentence(site, key, each) for key in defaults()} for each in Language}


def say(site: Site, key: str, language: Language, /, **values: object) -> str:
    """Fill a sentence in. Values are only ever pasted, so braces in a name stay as they are."""
    values = {"restaurant": site.restaurant.name, **values}
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), sentence(site, key, language))


def placeholders(key: str) -> set[str]:
    """What a site's own version of this sentence may use."""
    return {
        "restaurant",
        *_PLACEHOLDER.findall(" ".join(defaults()[key][each] for each in Language)),
    }


def clock_time(site: Site, moment: datetime) -> str:
    return notation.time_of_day(moment.astimezone(site.restaurant.zone), site.restaurant.country)


def day_and_time(site: Site, moment: datetime) -> str:
    """For staff."""
    return notation.day_and_time(moment.astimezone(site.restaurant.zone), site.restaurant.country)


def wording_mistakes(own: Mapping[Language, Mapping[str, str]]) -> Iterator[tuple[str, str, str]]:
    """The language, key and cause of each mistake in a site's own wording."""
    for language, sentences in own.items():
        for key, words in sentences.items():
            if cause := _mistake(key, words):
                yield language, key, cause


def _mistake(key: str, words: str) -> str | None:
    if key not in defaults():
        return "there is no such sentence" + did_you_mean(key, defaults())
    if unknown := set(_PLACEHOLDER.findall(words)) - placeholders(key):
        allowed = ", ".join(f"{{{name}}}" for name in sorted(placeholders(key)))
        return f"{{{min(unknown)}}} cannot be filled in here; use {allowed}"
    if len(words) > MAX_SENTENCE_CHARACTERS:
        return f"longer than {MAX_SENTENCE_CHARACTERS} characters"
    if re.search(r"\bCANCEL\b", words):
        return "carriers treat CANCEL as an opt-out from all texts; ask for LEAVE instead"
    return None
