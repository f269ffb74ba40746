import pytest

from cloudlink.texts.journal import Journal
from tests.simulation import spare
from tests.simulation.night import Night


@pytest.fixture
def night(tmp_path, monkeypatch):
    """A calm one, on which a guest joins by text in the minute that the stick misses."""
    monkeypatch.setattr(spare, "SHARE_OF_NIGHTS", 0)
    night = Night(0, tmp_path)
    night.world.stormy = False
    night.carrier.auto_replies.clear()
    night.world.after(10, night.move.begin, 55, 60)
    night.world.after(11, night.carrier.guest_texts, "+13125550177", "JOIN Kim, 2 people")
    yield night
    night.cloudlink.journal.close()
    night.hub.store.__exit__()


def play(night):
    for _ in night.world.steps(200):
        night.promises.after_a_step()


def test_the_spare_hears_the_guest_again_and_does_not_answer_again(night):
    play(night)

    assert [party.mobile for party in night.hub.hub.house.parties] == ["+13125550177"]
    assert night.promises.counts["texts not repeated by the spare"] == len(night.carrier.sent) > 0


def test_a_spare_that_does_not_ask_twilio_is_caught(night, monkeypatch):
    monkeypatch.setattr(Journal, "has_just_moved", False)

    with pytest.raises(AssertionError, match="both Pis sent"):
        play(night)
