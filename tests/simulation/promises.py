"""The five promises, checked from outside the rules after every step of a night."""

import hashlib
from collections import Counter
from functools import cache

from appliance.records import Archive
from broker import topics
from broker.segments import count_segments
from tests.simulation.people import MANAGER

IN_LINE = ("waiting", "table_ready", "notified")
PEOPLE = ("kiosk/", "web/", "handheld-ana/")
# The house's own limit, plus a few of the hub's simulated ticks.
ALARM_WITHIN_SECONDS = 30 + 15
CALL_PROMPT_WITHIN_SECONDS = 60 + 15
QUOTE_CORRECTED_WITHIN_SECONDS = 15
# Cloudlink acts on a copy of a job for three seconds after the hub published it.
NEWS_MAY_LAG_SECONDS = 3.1
TRUE_WHILE = {
    "ready": ("table_ready", "notified"),
    "nudge": ("notified",),
    "released": ("no_show",),
    **dict.fromkeys(("confirmation", "on_track", "running_behind", "apology"), ("waiting",)),
}
GO_PAST_THE_BUDGET = ("ready", "correction", "confirmation", "offer_won", "alert")
MOST_REPLIES_TO_ONE_NUMBER = 60


class Promises:
    def __init__(self, world, network):
        self.hub_process = self.printer = None
        self.counts = Counter()
        self.trace = hashlib.sha256()
        self._world, self._network = world, network
        self._applied = set()
        self._order = []
        self._stage = {}
        self._last_seen_in = {}
        self._saved = None
        self._texts_about = {}
        self._texts_gone = set()
        self._pages = {}
        self._pages_gone = set()
        self._told = set()
        self._told_until_put_back = set()
        self._replies_to = Counter()
        self._segments = 0
        self._kitchen_owed = {}
        self._kitchen_knows = {}
        self._tickets = {}
        self._ticket_texts = Counter()
        self._overdue_since = {}
        self._alerted_of_quote = set()

    def committed(self, house, command, events, answer):
        self.counts["commits"] += 1
        if command.id is not None:
            assert command.id not in self._applied, f"{command.type} was applied twice"
            self._applied.add(command.id)
        by_a_person = (command.id or "").startswith(PEOPLE)
        for event in events:
            self.trace.update(event.encode())
            self._note(house, command, event, by_a_person)
            self._note_a_text(command, event)
            self._note_a_page(house, event)
        if answer.ok and command.type == "party.called":
            self._told.add(command.party)
        if answer.ok and command.type == "table.release" and command.turn is not None:
            assert house.tables[command.table].turn == command.turn, "a stale press was obeyed"
        if command.type == "deadline.due" and command.deadline.startswith("day_ends"):
            self._segments = 0
        if command.type == "text.offered" and (text := house.outbox.get(command.job)):
            self._guests_come_first_and_the_budget_holds(house, text)
        self._only_people_change_the_order(house, command, by_a_person)
        self._no_table_has_two_parties(house)
        pagers = [party.pager for party in house.parties if party.pager]
        assert len(pagers) == len(set(pagers)), "two parties hold one pager"
        self._kitchen_owed = {
            p: owed for p, owed in self._kitchen_owed.items() if p in house.parties
        }
        for party in house.parties:
            at_table = party.stage == "seated" and party.allergy
            owed = (party.tables, party.allergy) if at_table else None
            if owed != self._kitchen_owed.get(party.id, (None,))[0]:
                self._kitchen_owed[party.id] = (owed, self._world.elapsed)

    def confirmed(self, account, command, answer):
        if answer.ok:
            self.counts["confirmed actions"] += 1
            saved = self.hub_process.store.answer_for(f"{account}/{command.id}")
            assert saved is not None, f"{command.type} was confirmed and not saved"

    def stopped(self, house):
        self._saved = _contents(house)

    def restarted(self, house):
        assert self._saved in (None, _contents(house)), "the state after a restart differs"

    def text_went(self, job):
        self.counts["texts"] += 1
        assert job.id not in self._texts_gone, f"a {job.kind} text went twice"
        self._texts_gone.add(job.id)
        party = self._texts_about[job.id]
        if job.kind == "ready":
            self._told.add(party)
        if job.kind in TRUE_WHILE and self._stage.get(party) not in TRUE_WHILE[job.kind]:
            left = max(self._last_seen_in.get((party, each), 0) for each in TRUE_WHILE[job.kind])
            assert self._world.elapsed - left <= NEWS_MAY_LAG_SECONDS, f"a stale {job.kind} went"

    def page_went(self, job, pager):
        self.counts["pages"] += 1
        party, theirs = self._pages[job.id]
        assert pager == theirs, "another party's pager went off"
        self._pages_gone.add(job.id)
        self._told.add(party)
        if self._stage.get(party) not in TRUE_WHILE["ready"]:
            left = max(self._last_seen_in.get((party, each), 0) for each in TRUE_WHILE["ready"])
            assert self._world.elapsed - left <= NEWS_MAY_LAG_SECONDS, "a stale page went"

    def after_a_step(self):
        if not self.hub_process.is_able:
            return
        board = self._network.retained.get(topics.STAFF_BOARD)
        for party in board.queue if board else ():
            self._nobody_is_silently_unreachable(party)
            self._a_broken_quote_is_owned_up_to(party, board)
        # Nothing is owed to a party while it is off the list, though an undo may bring it back.
        listed = {party.id for party in board.queue} if board else set()
        self._overdue_since = {k: at for k, at in self._overdue_since.items() if k[1] in listed}
        for party_id, (owed, since) in self._kitchen_owed.items():
            if owed is not None and self._kitchen_knows.get(party_id) != owed:
                self._the_kitchen_knows_or_there_is_an_alarm(party_id, owed, since, board)

    def at_closing(self):
        """The faults have stopped, so everything owed must have been delivered."""
        house = self.hub_process.hub.house
        assert not len(house.tickets), "a ticket never printed"
        waits = [house.now - text.queued_at for text in house.outbox]
        assert all(wait.total_seconds() < 60 for wait in waits), "a text is stuck"
        unmarked = Counter(s for s in self._whole_slips() if s.startswith("ALLERGY"))
        assert unmarked <= self._ticket_texts, "a repeated ticket was not marked a reprint"

    def _note(self, house, command, event, by_a_person):
        if event.type in ("party.moved", "party.removed", "party.joined"):
            stage = "waiting" if event.type == "party.joined" else getattr(event, "stage", None)
            self._last_seen_in[event.party, self._stage.get(event.party)] = self._world.elapsed
            self._stage[event.party] = stage
        if event.type == "party.moved":
            if event.stage == "seated" or (event.stage, event.was) == ("table_ready", "waiting"):
                assert by_a_person, f"{command.type} made a party {event.stage}"
            self._follow_who_is_told(event)
            if event.stage == "no_show":
                self.counts["no-shows"] += 1
                # Undoing Put back restores a no-show that was checked when it was made.
                restored = event.undone and (event.party, "no_show") in self._last_seen_in
                was_told = restored or event.party in self._told
                assert was_told, "a guest who was never told is a no-show"
                assert by_a_person or house.shift.link_up, "a no-show with replies unheard"
        elif event.type == "party.joined":
            self.counts["parties"] += 1
            if event.quote_minutes is not None:
                assert event.quote_minutes % 5 == 0, "a quote was not rounded"
                assert event.quote_minutes >= event.estimate_minutes - 1e-6, "or not rounded up"
        elif event.type == "ticket.queued":
            self.counts["allergy tickets"] += 1
            self._ticket_texts[_letters(event.text)] += 1
            self._tickets[event.ticket] = (event.tables, house.tickets[event.ticket].large)
        elif event.type == "ticket.settled" and event.how == "told" and event.party:
            self._kitchen_knows[event.party] = self._tickets[event.ticket]
        elif event.type == "alert.raised" and event.kind == "quote_broken":
            self._alerted_of_quote.add(event.party)

    def _follow_who_is_told(self, moved):
        """Back in line, a party must be told afresh, unless that move is itself undone."""
        if moved.stage == "waiting":
            self._told_until_put_back -= {moved.party}
            self._told_until_put_back |= self._told & {moved.party}
            self._told.discard(moved.party)
        elif moved.undone and moved.was == "waiting":
            self._told |= self._told_until_put_back & {moved.party}

    def _note_a_text(self, command, event):
        if event.type == "text.queued":
            self._texts_about[event.job] = event.about
            hers = getattr(command, "sender", None) == MANAGER and event.kind == "alert"
            assert not hers, "the manager was alerted to her own text"
        elif event.type == "text.sent":
            self._segments += count_segments(event.body)
            self._replies_to[event.to] += event.kind == "reply"
            assert self._replies_to[event.to] <= MOST_REPLIES_TO_ONE_NUMBER, "replies are looping"
        elif event.type == "text.expired":
            self.counts["texts dropped"] += 1

    def _note_a_page(self, house, event):
        if event.type == "page.queued":
            self._pages[event.job] = (event.party, house.parties[event.party].pager)
        elif event.type == "page.sent":
            assert event.job in self._pages_gone, "a page that never went counts as sent"
        elif event.type == "page.undelivered":
            self.counts["failed pages"] += 1
            shown = [alert.message for alert in house.alerts if alert.party == event.party]
            assert any("was not paged" in each for each in shown), "a page failed in silence"

    def _guests_come_first_and_the_budget_holds(self, house, text):
        if text.kind == "reply":
            owed = [each for each in house.outbox if each.kind in ("ready", "confirmation")]
            assert not owed, "a reply went ahead of a waiting guest's text"
        if self._segments >= house.site.house.texts_per_day:
            self.counts["texts past the budget"] += 1
            assert text.kind in GO_PAST_THE_BUDGET, "a text went past the budget"

    def _only_people_change_the_order(self, house, command, by_a_person):
        in_line = sorted((p for p in house.parties if p.stage in IN_LINE), key=lambda p: p.place)
        order = [party.id for party in in_line]
        before = [party for party in self._order if party in order]
        after = [party for party in order if party in before]
        if before != after and not by_a_person:
            guest = [p.id for p in in_line if p.mobile == getattr(command, "sender", "nobody")]
            assert guest, f"{command.type} changed the order"
            assert after.index(guest[0]) > before.index(guest[0]), "a guest moved forward"
            assert [p for p in before if p != guest[0]] == [p for p in after if p != guest[0]]
        self._order = order

    def _no_table_has_two_parties(self, house):
        claims = [
            (name, party.id)
            for party in house.parties
            if party.stage in (*IN_LINE, "seated")
            for name in (*party.tables, *party.bar_seats)
        ]
        on_the_floor = [(table.id, table.party) for table in house.tables if table.party]
        assert sorted(claims) == sorted(on_the_floor), "a table has two parties, or has lost one"

    def _nobody_is_silently_unreachable(self, party):
        if (party.delivery == "failed" or party.mobile is None) and party.page != "queued":
            assert party.call_them or party.stage != "table_ready", "a failed text is not shown"
        untold = party.stage == "table_ready" and not party.call_them
        if self._has_lasted(
            ("untold", party.id, party.revision), untold, CALL_PROMPT_WITHIN_SECONDS
        ):
            raise AssertionError("a party's table is ready and nobody is telling them")

    def _a_broken_quote_is_owned_up_to(self, party, board):
        broken = party.stage == "waiting" and party.promised_at and party.promised_at < board.at
        # One that was called up and put back has had news since, from a person.
        was_called = (party.id, "table_ready") in self._last_seen_in
        was_away = any((party.id, s) in self._last_seen_in for s in ("seated", "walked_away"))
        silent = broken and party.id not in self._alerted_of_quote and not (was_called or was_away)
        if self._has_lasted(("quote", party.id), silent, QUOTE_CORRECTED_WITHIN_SECONDS):
            raise AssertionError("a quote was broken in silence")

    def _the_kitchen_knows_or_there_is_an_alarm(self, party_id, owed, since, board):
        tables, allergy = owed
        wanted = _letters(f"Table {'+'.join(tables)} {allergy}")
        if any(wanted in slip for slip in self._whole_slips()):
            self._kitchen_knows[party_id] = owed
        elif self._world.elapsed - max(since, self.hub_process.able_since) > ALARM_WITHIN_SECONDS:
            alarms = [alert for alert in board.alerts if alert.alarm and alert.party == party_id]
            assert alarms, "an allergy is neither printed nor alarmed"

    def _whole_slips(self):
        return [_letters(slip.text) for slip in self.printer.slips if not slip.torn]

    def _has_lasted(self, what, is_so, seconds):
        if not is_so:
            self._overdue_since.pop(what, None)
            return False
        since = self._overdue_since.setdefault(what, self._world.elapsed)
        return self._world.elapsed - max(since, self.hub_process.able_since) > seconds


@cache
def _letters(text):
    """The same however the printer wraps it or rules it off."""
    return "".join(filter(str.isalnum, text)).upper()


def _contents(house):
    books = {name: book for name, book in house.books.items() if not isinstance(book, Archive)}
    return {name: [dict(vars(record)) for record in book] for name, book in books.items()}
