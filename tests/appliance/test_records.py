import dataclasses
import typing

from hypothesis import given
from hypothesis import strategies as st

from appliance.records import Archive, Book, Record
from appliance.waitlist.model import IN_LINE, Party, PartyBook
from broker.messages.vocabulary import Stage
from tests.support.evening import FRIDAY_AT_SEVEN


@dataclasses.dataclass(kw_only=True)
class Coat(Record):
    peg: int = 0


STEPS = st.lists(st.tuples(st.sampled_from(["add", "set", "discard"]), st.sampled_from("abc")))


def play(book, steps):
    for peg, (step, name) in enumerate(steps, 1):
        if step == "add":
            book.add(book.get(name) if peg % 2 and name in book else Coat(id=name, peg=peg))
        elif step == "set" and name in book:
            book[name].peg += peg
        elif step == "discard":
            book.discard(name)


def contents(book):
    return [(coat.id, coat.peg) for coat in book]


@given(STEPS, STEPS, STEPS)
def test_dropping_changes_restores_fields_and_order(kept, dropped, dropped_again):
    book = Book(Coat)
    play(book, kept)
    book.keep_changes()
    before = contents(book)

    for steps in (dropped, dropped_again):
        play(book, steps)
        book.drop_changes()
        assert contents(book) == before


@given(st.lists(STEPS, max_size=4))
def test_saving_only_the_changes_reproduces_the_book_in_order(commands):
    book, saved = Book(Coat), {}
    for steps in commands:
        play(book, steps)
        removed, changed = book.changes()
        for name in removed:
            saved.pop(name, None)
        saved.update({coat.id: coat.peg for coat in changed})
        book.keep_changes()

    assert list(saved.items()) == contents(book)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["add", "set", "discard", "keep", "drop"]),
            st.sampled_from("ab"),
            st.sampled_from([Stage.INQUIRY, Stage.WAITING, Stage.NOTIFIED, Stage.SEATED]),
        )
    )
)
def test_the_book_of_parties_always_knows_who_is_in_line(steps):
    book = PartyBook()
    for step, name, stage in steps:
        if step == "add":
            joined = {"joined_at": FRIDAY_AT_SEVEN, "day": FRIDAY_AT_SEVEN.date()}
            book.add(Party(id=name, name=name, size=2, stage=stage, **joined))
        elif step == "set" and name in book:
            book[name].stage = stage
        elif step == "discard":
            book.discard(name)
        elif step != "set":
            book.keep_changes() if step == "keep" else book.drop_changes()
        in_line = {party.id for party in book if party.stage in IN_LINE}
        assert {party.id for party in book.in_line()} == in_line


def test_an_archive_does_not_recall_what_was_just_discarded():
    archive = Archive(Coat)
    archive.recall = lambda name: Coat(id=name)

    archive.discard("a")

    assert "a" not in archive
    assert archive.changes() == ({"a"}, [])


def mutable_parts(annotation):
    kind = typing.get_origin(annotation) or annotation
    if kind in (list, dict, set):
        yield annotation
    if dataclasses.is_dataclass(kind):
        if not issubclass(kind, Record) and not kind.__dataclass_params__.frozen:
            yield annotation
        for field in typing.get_type_hints(kind).values():
            yield from mutable_parts(field)
    for argument in typing.get_args(annotation):
        yield from mutable_parts(argument)


def test_no_record_holds_anything_that_could_change_unnoticed(evening):
    for book in evening.house.books.values():
        assert not list(mutable_parts(book.record_type)), book.record_type
