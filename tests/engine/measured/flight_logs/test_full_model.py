"""The 6-DoF model, fitted to the first half of a simulated flight whose vehicle is known."""

from dataclasses import replace

import numpy as np
import pytest

from dynamics import InputError
from dynamics.measured.flight_logs.example import VEHICLE, example_flight
from dynamics.measured.flight_logs.full_model import fit_full_model, follow_motors, held_rates
from dynamics.measured.flight_logs.record import track

FLIGHT = example_flight()
TRACK = track(FLIGHT)
GIVEN = (VEHICLE.inertia.mass, np.linalg.norm(VEHICLE.hubs[0]), tuple(VEHICLE.inertia.tensor.diagonal()))


def test_it_finds_the_motors_in_any_order_and_unit_and_predicts_what_it_did_not_see():
    pulses = 1000 + 0.3 * FLIGHT.motors[:, [2, 0, 3, 1]]
    model = fit_full_model(replace(FLIGHT, motors=pulses), TRACK, *GIVEN)
    assert model.order == (1, 3, 0, 2)
    assert model.vehicle.kQ / model.vehicle.kT == pytest.approx(VEHICLE.kQ / VEHICLE.kT, rel=0.05)
    assert TRACK.t[model.unseen].min() >= 6
    missed, unchanged = (
        np.std((rates - TRACK.rates)[model.unseen], axis=0)
        for rates in (follow_motors(TRACK, model, 0.4).rates, held_rates(TRACK, 0.4))
    )
    assert (missed < 0.2 * unchanged).all()


def test_the_fit_does_not_look_at_the_second_half():
    spoilt = FLIGHT.motors.copy()
    spoilt[FLIGHT.t > 8] *= 1.1
    one, other = (fit_full_model(replace(FLIGHT, motors=u), TRACK, *GIVEN) for u in (FLIGHT.motors, spoilt))
    assert other.slope == pytest.approx(one.slope, rel=1e-6)


@pytest.mark.parametrize("motors", [FLIGHT.motors[:, :0], 0 * FLIGHT.motors])
def test_it_needs_four_motors_that_do_something(motors):
    with pytest.raises(InputError, match="motors"):
        fit_full_model(replace(FLIGHT, motors=motors), TRACK, *GIVEN)
