"""The bound on meal stages is only as good as its guesses at when the simulated parties leave."""

from random import Random

import numpy as np

from provisioning.demo.simulator import Crowd, Reporting, Room, sample_site
from provisioning.demo.simulator.crowd import draw_parties
from provisioning.demo.simulator.meals import reports_of
from tests.benchmarks.possible_meals import PossibleMeals


def test_real_meals_fall_evenly_among_those_drawn_from_their_stages():
    room, crowd, chance = Room.from_site(sample_site(60)), Crowd(), Random(1)
    meals, ranks = PossibleMeals(crowd, Reporting(), np.random.default_rng(1)), []
    for party in draw_parties(room, crowd, 900, 1, "guest", chance):
        if (seated_for := chance.uniform(20, 70)) < party.meal:
            reports = reports_of(party, Reporting(), chance)
            taps = {course: at for at, course in reports if at <= seated_for}
            drawn = meals.draw(100, crowd.meal_minutes(party.size), seated_for, None, taps)
            ranks.append(np.mean([meal < party.meal for meal, _ in drawn]))

    shares = np.histogram(ranks, 4, (0, 1))[0] / len(ranks)
    assert np.abs(shares - 0.25).max() < 0.06
