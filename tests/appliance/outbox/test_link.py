import pytest


@pytest.mark.parametrize(("works", "cause"), [(False, "No internet"), (True, "Texting is down")])
def test_the_board_blames_the_internet_only_when_it_is_down(evening, works, cause):
    evening.do("link.down", problem="Twilio says no", internet_works=works)
    evening.join("Ortega", size=2)

    assert f"{cause}: text not sent" in evening.board().model_dump_json()
