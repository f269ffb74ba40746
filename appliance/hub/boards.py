"""Publishing the boards when they change, and keeping their estimates fresh."""

from collections.abc import Iterable

from appliance.board.devices import handheld_board, public_board
from appliance.board.drawing import Drawings
from appliance.board.lobby import lobby_board
from appliance.board.staff import staff_board, staff_news
from appliance.house import LONG_AGO, House
from appliance.hub.wiring import Publish
from appliance.quoting.giving_way import give_way_if_asked
from appliance.quoting.quotes import Outlook, outlook
from appliance.quoting.sisters import with_sisters
from appliance.writer import Outcome
from broker import topics
from broker.boards import Board, DeviceView, StaffBoard

VERSIONS_PER_RESTART = 10**9


class Boards:
    def __init__(self, house: House, publish: Publish) -> None:
        self._house = house
        self._publish = publish
        self._outlook, self._outlook_at = Outlook(), LONG_AGO
        self._published: dict[str, Board] = {}
        self._changes = 0
        self._drawings = Drawings()
        self._staff: StaffBoard | None = None

    def refresh_estimates(self) -> None:
        """The slow part, which no command waits for."""
        give_way_if_asked()
        self._outlook, self._outlook_at = outlook(self._house), self._house.now

    def publish_news(self, outcome: Outcome) -> None:
        """A table that has changed shows at once, before the advice is thought out again."""
        if self._staff is not None and outcome.tables:
            news = staff_news(
                self._house, self._staff, self._drawings, outcome.parties, outcome.tables
            )
            self._publish(topics.STAFF_NEWS, news)

    def publish_changes(
        self, devices: Iterable[DeviceView], site_digest: str, standing_down: str = ""
    ) -> None:
        house = self._house
        give_way_if_asked()
        self._offer(topics.HANDHELD_BOARD, handheld_board(house))
        staff = staff_board(
            house, self._outlook, self._outlook_at, devices, site_digest, self._drawings
        )
        if standing_down:
            staff = staff.model_copy(update={"standing_down": standing_down})
        self._offer(topics.STAFF_BOARD, with_sisters(house, staff))
        self._offer(topics.LOBBY_BOARD, lobby_board(house, bool(standing_down)))
        self._offer(topics.PUBLIC_BOARD, with_sisters(house, public_board(house, self._outlook)))

    def _offer(self, topic: str, board: Board) -> None:
        if board == self._published.get(topic):
            return
        self._published[topic] = board
        self._changes += 1
        version = self._house.clock.restarts * VERSIONS_PER_RESTART + self._changes
        stamped = board.model_copy(update={"version": version, "at": self._house.now})
        self._publish(topic, stamped, retain=True)
        if isinstance(stamped, StaffBoard):
            self._staff = stamped
