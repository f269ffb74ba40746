"""The hub: it hears commands, has them applied, answers, and publishes what changed.

It has no thread or socket of its own. `hub.service` feeds it from the broker, and the fault
simulation from a network that loses, repeats and reorders.
"""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial

from appliance.board.devices import device_settings
from appliance.floor.sections import tables_in_use_missing_from
from appliance.house import LONG_AGO, House
from appliance.hub.boards import Boards
from appliance.hub.demand import OnDemandServices
from appliance.hub.first_run import FirstRun
from appliance.hub.health import Health
from appliance.hub.jobs import Jobs
from appliance.hub.put_off import PutOff
from appliance.hub.site_file import SiteFile
from appliance.hub.wiring import Clocks, Publish
from appliance.quoting.giving_way import GaveWay, giving_way_when
from appliance.shift.deadlines import GIVE_WAY, DeadlineDue, next_due
from appliance.shift.running import SiteLoaded
from appliance.site.reading import BadSite, parse_site
from appliance.site.renames import renames_between
from appliance.writer import CannotSave, Ledger, Writer
from broker import topics
from broker.accounts import Kind, objection
from broker.demand import NO_TEXTING
from broker.logs import log_failure
from broker.messages.base import MAX_ID_CHARACTERS, Answer, Command, Query
from broker.messages.opening import WelcomeAsk, WelcomeTry
from broker.messages.parsing import NotACommand, parse_command, read_object
from broker.messages.shift import ClockJump, HubRestart, Renames, SiteAsk, SiteReplace, SiteText
from broker.messages.sisters import SisterWaits
from broker.messages.texts import LinkDown, LinkPolled, LinkUp, TextDeferred
from broker.presence import Check

JUMP_SECONDS = 20
TRUST_A_STEADY_CLOCK_AFTER_SECONDS = 3600
LINK_IS_SILENT_SECONDS = 60
ESTIMATES_LAST_SECONDS = 30
ESTIMATES_AT_MOST_EVERY_SECONDS = 1
ROUNDS_EVERY_SECONDS = 2
MAX_DEADLINES_PER_TICK = 20

log = logging.getLogger(__name__)


class Hub:
    def __init__(
        self,
        site_file: SiteFile,
        ledger: Ledger,
        link_key: bytes,
        clocks: Clocks,
        publish: Publish,
        machine_checks: Callable[[], Iterable[Check]] = tuple,
        on_demand: OnDemandServices | None = None,
    ) -> None:
        self.house = House(site_file.site)
        self.house.link_key = link_key
        self.writer = Writer(self.house, ledger)
        if tables_in_use_missing_from(self.house, site_file.site) and site_file.go_back():
            self.house.site = site_file.site
        self.health = Health(machine_checks, on_demand.is_excused if on_demand else None)
        self._on_demand = on_demand
        self._put_off = PutOff(clocks.monotonic)
        self._first_run = FirstRun(clocks.monotonic)
        self._site_file = site_file
        self._clocks = clocks
        self._publish = publish
        self._boards = Boards(self.house, publish)
        self._jobs = Jobs(self.house, clocks, publish, self._apply_own)
        started = clocks.monotonic()
        self._clock_seen = (clocks.now(), started)
        self._steady_since = self._link_heard_at = started
        self._rounds_due = self._estimates_due = self._boards_fresh_at = started
        self._estimated_at = -math.inf
        self._boards_are_stale = True
        # What the rules must hear before anything else, kept until it has been saved.
        self._owed: list[Command] = [HubRestart(), SiteLoaded()]
        self._publish_settings()

    def stand_down(self, why: str) -> None:
        """Obey no command, act on no timer and send no text or ticket, until `resume`.

        Questions are still answered, and every screen shows the last list under `why`, which is
        for a host to read: the cause, then what to do, in the banner's 100 characters.
        """
        if why != self.health.standing_down:
            log.error("Standing down: %s", why)
            self.health.standing_down, self._boards_are_stale = why, True

    def resume(self) -> None:
        """As after a power cut, what fell due meanwhile sends nothing and expires nobody."""
        if self.health.standing_down:
            self.health.standing_down, self._boards_are_stale = "", True
            self._link_heard_at = self._clocks.monotonic()
            self._owed.append(HubRestart())

    def receive(self, topic: str, payload: bytes, commands_wait: Callable[[], bool] = bool) -> None:
        account = topics.account_of(topic)
        if topic == topics.presence(account):
            self.health.hear(account, payload)
            self._boards_are_stale = True
            return
        try:
            answer = self._answer(account, payload, commands_wait)
        except GaveWay:
            self._put_off.keep(topic, payload)
            return
        self._put_off.forget(topic, payload)
        if answer:
            # The board goes first, so that whoever gets the answer already sees its effect.
            self._publish_boards()
            self._publish(topics.answer(account), answer)

    def tick(self, commands_wait: Callable[[], bool] = lambda: False) -> None:
        """Do whatever time asks for. The slow parts give way to any command that is waiting."""
        serving = not self.health.standing_down
        if self._catch_up() and serving:
            self._follow_demand()
            self._watch_the_link()
            self._act_on_deadlines(commands_wait)
        if serving:
            self._jobs.tick()
        for topic, payload in self._put_off.waiting():
            if not commands_wait():
                self.receive(topic, payload, commands_wait)
        elapsed = self._clocks.monotonic()
        if elapsed >= self._rounds_due:
            self._rounds_due = elapsed + ROUNDS_EVERY_SECONDS
            self._do_the_rounds()
        if elapsed >= self._estimates_due and self._can_be_drawn():
            with _giving_way(commands_wait, put_off_for=elapsed - self._estimates_due):
                self._refresh_estimates()
        # Answering a command publishes the boards too.
        with _giving_way(commands_wait, put_off_for=elapsed - self._boards_fresh_at):
            self._publish_boards()

    def _refresh_estimates(self) -> None:
        started = self._clocks.monotonic()
        self._safely("Estimating waits", self._boards.refresh_estimates)
        self._estimated_at, self._estimates_due = started, started + ESTIMATES_LAST_SECONDS
        self._boards_are_stale = True

    def _answer(
        self, account: str, payload: bytes, commands_wait: Callable[[], bool]
    ) -> Answer | None:
        command_id = None
        try:
            fields = read_object(payload)
            command_id = fields.get("id")
            command = parse_command(fields)
            if reason := objection(account, command):
                raise NotACommand(reason)
        except ValueError as problem:
            answerable = isinstance(command_id, str) and len(command_id) <= MAX_ID_CHARACTERS
            return Answer(id=str(command_id), ok=False, reason=str(problem)) if answerable else None
        if command.id is None:
            return Answer(id="", ok=False, reason="id: a command on the wire needs one")
        try:
            with giving_way_when(commands_wait if command.traits.gives_way else bool):
                return self._obey(account, command, command.id)
        except CannotSave as problem:
            self._cannot_save(problem)
            reason = f"Not saved: {problem}. Try again, or use paper."
            return Answer(id=command.id, ok=False, retry=True, reason=reason)

    def _obey(self, account: str, command: Command, command_id: str) -> Answer:
        if not self._catch_up():
            raise CannotSave(self.health.cannot_save)
        if isinstance(command, SiteAsk):
            text = SiteText(text=self._site_file.text, digest=self._site_file.digest)
            return Answer(id=command_id, ok=True, data=text.model_dump())
        if (why := self.health.standing_down) and not isinstance(command, Query):
            return Answer(id=command_id, ok=False, retry=True, reason=f"Not saved. {why}")
        if isinstance(command, WelcomeAsk | WelcomeTry):
            return self._first_run.answer(self.house.site, command, command_id)
        if isinstance(command, SiteReplace):
            problem = self._replace_site(command)
            return Answer(id=command_id, ok=not problem, reason=problem)
        if isinstance(command, LinkPolled | LinkUp):
            self._link_heard_at = self._clocks.monotonic()
        if isinstance(command, LinkPolled):
            # Every few seconds, all day: worth no write to the card unless it is news.
            if not self.house.shift.link_up:
                self._apply(LinkUp())
            self.house.replies_through = min(command.through, self._now())
            return Answer(id=command_id, ok=True)
        if isinstance(command, Query):
            return self._ask(command, command_id, account)
        if isinstance(command, TextDeferred):
            self._jobs.pause_for(command)
        # Ids are the sender's own, so that one account cannot spend or read another's.
        own = command.model_copy(update={"id": f"{account}/{command_id}"})
        return self._apply(own, account).model_copy(update={"id": command_id})

    def _apply(self, command: Command, account: str | None = None) -> Answer:
        outcome = self.writer.apply(command, self._now(), account)
        if not outcome.repeated:
            self.health.cannot_save = ""
            self._boards_are_stale = True
        if account is not None:
            self._safely("Drawing the board", lambda: self._boards.publish_news(outcome))
        for event in outcome.events:
            self._publish(topics.EVENTS, event)
        if outcome.events and command.traits.moves_estimates:
            rested = self._estimated_at + ESTIMATES_AT_MOST_EVERY_SECONDS
            soon = max(rested, self._clocks.monotonic())
            self._estimates_due = min(self._estimates_due, soon)
        return outcome.answer

    def _ask(self, query: Query, query_id: str, account: str) -> Answer:
        if isinstance(query, SisterWaits):
            # It redraws nothing. The boards show it when their estimates are next refreshed.
            self.house.sisters, self.house.sisters_heard_at = query.sisters, self._now()
            return Answer(id=query_id, ok=True)
        return self.writer.ask(query, self._now(), account)

    def _apply_own(self, command: Command) -> bool:
        try:
            self._apply(command)
        except CannotSave as problem:
            self._cannot_save(problem)
            return False
        return True

    def _cannot_save(self, problem: CannotSave) -> None:
        if self.health.cannot_save != str(problem):
            log.error("Cannot save: %s", problem)
            self.health.cannot_save = str(problem)
            self._boards_are_stale = True

    def _now(self) -> datetime:
        """The time at which the clock was last checked, so no rule sees a jump unannounced."""
        return self._clock_seen[0]

    def _catch_up(self) -> bool:
        """Check the clock, and tell the rules what they are owed. False if that cannot be saved."""
        now, elapsed = self._clocks.now(), self._clocks.monotonic()
        then, elapsed_then = self._clock_seen
        self._clock_seen = (now, elapsed)
        jump = (now - then).total_seconds() - (elapsed - elapsed_then)
        if abs(jump) >= JUMP_SECONDS:
            self._steady_since = elapsed
            self.house.replies_through = LONG_AGO
            # A restart that is still owed measures the gap for itself.
            if not any(isinstance(command, HubRestart) for command in self._owed):
                self._owed.append(ClockJump(seconds=jump))
        steady = elapsed - self._steady_since >= TRUST_A_STEADY_CLOCK_AFTER_SECONDS
        self.house.clock_checked = self._clocks.is_synchronised()
        self.house.clock_trusted = steady or self.house.clock_checked
        self.house.now = now
        while self._owed and self._apply_own(self._owed[0]):
            del self._owed[0]
        return not self._owed

    def _act_on_deadlines(self, commands_wait: Callable[[], bool]) -> None:
        for _ in range(MAX_DEADLINES_PER_TICK):
            if (deadline := next_due(self.house, self._now())) is None:
                return
            with giving_way_when(commands_wait if deadline.kind in GIVE_WAY else bool):
                if not self._apply_own(DeadlineDue(deadline=deadline.id)):
                    return

    def _follow_demand(self) -> None:
        if self._on_demand is not None:
            self._on_demand.follow(self.house)
            told = self.house.shift.link_problem == NO_TEXTING
            if not told and self._on_demand.is_idle(Kind.CLOUDLINK):
                self._apply_own(LinkDown(problem=NO_TEXTING))

    def _watch_the_link(self) -> None:
        silent = self._clocks.monotonic() - self._link_heard_at > LINK_IS_SILENT_SECONDS
        if self.house.shift.link_up and silent:
            self._apply_own(LinkDown(problem="The texting service is not answering"))

    def _do_the_rounds(self) -> None:
        before = self.health.own_checks()
        self.health.look_at_the_machine(self.house.clock_trusted)
        try:
            if not self.health.standing_down:
                self._follow_the_site_file()
            self.health.site_file_problem = ""
        except BadSite as problem:
            self.health.site_file_problem = str(problem)
        self._boards_are_stale |= self.health.own_checks() != before

    def _follow_the_site_file(self) -> None:
        if (text := self._site_file.edited_by_hand()) is not None:
            self._adopt_site(text, write=False)
        else:
            self._site_file.adopt(self._site_file.text, self._site_file.site)

    def _replace_site(self, command: SiteReplace) -> str:
        if command.text == self._site_file.text:
            return ""
        if command.digest != self._site_file.digest:
            return "Someone else has just changed the settings. Look at them, and try again."
        try:
            self._adopt_site(command.text, write=True, stated=command.renamed)
        except BadSite as problem:
            return str(problem)
        return ""

    def _adopt_site(self, text: str, *, write: bool, stated: Renames | None = None) -> None:
        site = parse_site(text)
        renamed = renames_between(self.house.site, site, stated)
        # A rename by hand is only inferred, which is not sure enough for a party at that table.
        sure = stated.tables if stated else None
        if in_use := tables_in_use_missing_from(self.house, site, sure):
            raise BadSite(
                f"Table {in_use[0]} is in use, so it cannot be removed yet, "
                "and only the floor plan can rename it"
            )
        if write:
            self._site_file.write(text)
        self._site_file.adopt(text, site)
        self.house.site = site
        self._owed.append(SiteLoaded(renamed=renamed))
        self._catch_up()
        self._publish_settings()

    def _publish_settings(self) -> None:
        for topic, payload in device_settings(self.house.site).items():
            self._publish(topic, payload, retain=True)

    def _publish_boards(self) -> None:
        if self._boards_are_stale and self._can_be_drawn():
            devices, digest = self.health.devices(self.house.site), self._site_file.digest
            why = self.health.why_nothing_changes()
            draw = partial(self._boards.publish_changes, devices, digest, why)
            self._safely("Drawing the board", draw)
            self._boards_are_stale = False
        self._boards_fresh_at = self._clocks.monotonic()

    def _can_be_drawn(self) -> bool:
        """Not while a full disk keeps a new table or section from getting its record."""
        house = self.house
        return not self._owed or all(
            spec.name in house.tables and spec.section in house.sections
            for spec in house.site.tables
        )

    def _safely(self, what: str, work: Callable[[], None]) -> None:
        """A fault in a view must not stop the list, the buttons or the printer."""
        try:
            work()
        except GaveWay:
            raise
        except Exception as error:
            self.writer.faults += 1
            log_failure(log, f"{what} failed", error)


@contextmanager
def _giving_way(commands_wait: Callable[[], bool], put_off_for: float) -> Iterator[None]:
    """Slow work is dropped when a command comes, to begin again later, but only for so long."""
    someone_waits = commands_wait if put_off_for < ROUNDS_EVERY_SECONDS else bool
    with suppress(GaveWay), giving_way_when(someone_waits):
        yield
