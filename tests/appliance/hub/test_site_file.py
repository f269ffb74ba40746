import pytest

from appliance.hub.hub import Hub
from appliance.hub.site_file import SiteFile
from appliance.store.backups import last_good_beside
from appliance.store.store import Store
from tests.appliance.hub.test_hub import Stand
from tests.support.evening import site_text, table

WHOLE = site_text()


class KeepingStand(Stand):
    @property
    def last_good(self):
        return last_good_beside(self.site_path)

    @property
    def complaint(self):
        return self.board.devices[0].checks[1].detail

    def restart(self):
        site_file = SiteFile(self.site_path, self.last_good)
        self.hub = Hub(site_file, self.store, b"key", self.clock, self._note)
        self.hub.tick()

    def boot_on(self, text):
        self.site_path.write_text(text)
        self.restart()


@pytest.fixture
def stand(tmp_path):
    with Store(tmp_path / "hoststand.db", durable=False) as store:
        yield KeepingStand(tmp_path, store)


def test_wherever_the_file_is_cut_the_last_good_one_serves(stand):
    for length in range(len(WHOLE.rstrip())):
        stand.site_path.write_text(WHOLE[:length])
        assert SiteFile(stand.site_path, stand.last_good).text == WHOLE


@pytest.mark.parametrize("edited", [WHOLE, WHOLE.replace("Robin", "Sam")])
def test_a_file_cut_between_tables_is_reported_even_with_the_room_empty(stand, edited):
    stand.boot_on(edited[: edited.index('[[table]]\nname = "21"')])
    stand.wait(3)

    assert "cut short" in stand.complaint
    assert (len(stand.board.tables), stand.last_good.read_text()) == (6, WHOLE)


def test_a_table_in_use_is_not_lost_to_an_edit_made_while_the_hub_was_off(stand):
    stand.join("Ortega", tables=["2"])

    stand.boot_on(WHOLE.replace(table("2", 2), ""))

    assert "Table 2 is in use" in stand.complaint
    assert (stand.board.seated[0].tables, stand.last_good.read_text()) == (("2",), WHOLE)


@pytest.mark.parametrize(
    "edited", [WHOLE.replace(table("2", 2), ""), WHOLE.replace(table("31", 6, "B"), "# end")]
)
def test_a_free_table_can_be_removed_by_hand_and_that_becomes_the_last_good_file(stand, edited):
    stand.boot_on(edited)

    assert (stand.complaint, len(stand.board.tables)) == ("", 5)
    assert stand.last_good.read_text() == edited
