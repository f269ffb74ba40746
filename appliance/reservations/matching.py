"""Finding the reservation that a new one replaces, without comparing it with them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice

from appliance.reservations.book import words_of
from appliance.reservations.model import Reservation

MOVED_NOT_CANCELLED = timedelta(minutes=90)
MAX_COMPARED = 20

Clue = str | tuple[int, str, bool]


class Replaceable:
    """Reservations by time and by what `same_guest` goes on: a mobile, or a size and a name."""

    def __init__(self, reservations: Iterable[Reservation]) -> None:
        self._by_clue: dict[tuple[int, Clue], dict[str, Reservation]] = defaultdict(dict)
        for each in reservations:
            for key in _keys(each):
                self._by_clue[key][each.id] = each

    def __bool__(self) -> bool:
        return bool(self._by_clue)

    def take(self, new: Reservation, fits: Callable[[Reservation], bool]) -> Reservation | None:
        """The rarest clues are tried first. Each reservation is given out once."""
        if not self._by_clue:
            return None
        # Where both have a mobile, the names do not count.
        clues = [*_clues(new, False), *([new.mobile] if new.mobile else _clues(new, True))]
        keys = ((_period(new) + step, clue) for clue in clues for step in (0, -1, 1))
        alike = sorted(filter(None, map(self._by_clue.get, keys)), key=len)
        candidates = islice(chain.from_iterable(each.values() for each in alike), MAX_COMPARED)
        found = next(filter(fits, candidates), None)
        if found:
            for key in _keys(found):
                self._by_clue[key].pop(found.id, None)
        return found


def _keys(each: Reservation) -> Iterator[tuple[int, Clue]]:
    clues = (*_clues(each, bool(each.mobile)), *filter(None, [each.mobile]))
    return ((_period(each), clue) for clue in clues)


def _clues(each: Reservation, with_a_mobile: bool) -> list[Clue]:
    return [(each.size, word, with_a_mobile) for word in sorted(words_of(each.name))]


def _period(each: Reservation) -> int:
    return int(each.starts.timestamp() // MOVED_NOT_CANCELLED.total_seconds())
