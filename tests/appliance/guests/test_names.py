import pytest

from tests.support.evening import Refusal

NADIA = "+13125550142"


@pytest.fixture
def nadia(evening):
    evening.do("guest.import", guests=[{"mobile": NADIA, "name": "Nadia Núñez", "visits": 12}])
    return lambda: evening.house.guests[NADIA]


def test_the_host_is_asked_about_another_name_on_a_regulars_number(evening, nadia):
    with pytest.raises(Refusal, match=r"Is this Nadia Núñez\?.*12 visits"):
        evening.join("Sam", mobile=NADIA, sure=False)

    evening.join("Sam", mobile=NADIA, sure=True)
    evening.do("party.edit", party="sam", name="Samuel", size=3, sure=False)

    assert (evening.party("sam").name, nadia().name) == ("Samuel", "Nadia Núñez")


@pytest.mark.parametrize("name", ["Nadia", "NUNEZ", "Núñez, Nadia", "Walk-in"])
def test_part_of_their_name_or_none_is_not_asked_about_and_renames_nobody(evening, nadia, name):
    evening.join(name, party="p", mobile=NADIA, sure=False)
    assert nadia().name == "Nadia Núñez"


def test_a_number_added_later_and_a_standby_request_are_asked_about_too(evening, nadia):
    evening.join("Sam", mobile=None)
    window = {"date": "2027-01-15", "earliest": "18:00", "latest": "20:00", "source": "door"}
    with pytest.raises(Refusal, match="Is this Nadia"):
        evening.do("party.edit", party="sam", mobile=NADIA, sure=False)
    with pytest.raises(Refusal, match="Is this Nadia"):
        evening.do(
            "standby.request", request="r", name="Al", size=2, mobile=NADIA, sure=False, **window
        )


def test_a_slip_in_a_new_guests_name_is_put_right_in_the_book(evening):
    evening.join("Ortgea", party="p", mobile=NADIA)
    evening.do("party.edit", party="p", name="Ortega")
    assert evening.house.guests[NADIA].name == "Ortega"
