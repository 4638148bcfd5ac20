"""A table as books print it is the mechanism that they mean, or is refused at the faulty cell."""

import random
from contextlib import suppress

import numpy as np
import pytest

import dynamics as dyn
from dynamics.builder.answers import mark_entry
from dynamics.builder.table import read_table
from pages.kit.text import Text
from tests.support import assert_close


def dh(*rows):
    return ";".join(["standard", "0, -g, -2", "", *(row + "|1|0.1, 0.2, 0.3" for row in rows)])


def planar(*rows):
    return ";".join(["planar", "0, -g, 0", "", *rows])


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        (dh("R|θ1||1|", "R|θ₂||1|"), dh("R|||1|", "R|||1|")),
        (dh("R|q1||1|", "R|θ2-90||1|- 90"), dh("R|||1|", "R|-pi/2||1|-pi/2")),
        (dh(r"R|\theta_{1}^* + 90^\circ||1|", "R|90 − θ_2(t)||1|(90)"), dh("R|pi/2||1|", "-R|pi/2||1|pi/2")),
        (dh("R|-(θ1 - π/2)||1|180/2", "P|θ2|d2 + 20cm|1|"), dh("-R|pi/2||1|pi/2", "P|theta2|0.2|1|")),
        (dh("R|b + 45|d1|1|(b + 90)/2"), dh("R|b + pi/4|d1|1|b/2 + pi/4")),
        (dh("R|1.57°||1|1.57 rad", "R|1.50||1|1.6"), dh("R|1.57 pi/180||1|1.57 pi/pi", "R|pi/120||1|1.6 pi/180")),
        (dh("R|90deg|-425mm|0.5 m|pi/2 rad"), dh("R|pi/2|-0.425|0.5|pi/2")),
        (dh("R|0.5 rad|1e2 mm|l cos(60 deg)|30*pi/180"), dh("R|0.5 pi/pi|0.1|l/2|pi/6")),
        (planar("R|θ|1|2.33kg|1|200 kg·cm²|0.1 N·m·s/rad|2 N m/rad|- 30"), planar("R||1|2.33|1|0.02|0.1|2|-pi/6")),
        (planar("P|θ1||500 g||||2 N/mm|5 cm", "R||0.5 m|2 m|1"), planar("P|theta1||0.5||||2000|0.05", "R||0.5|m*2|1")),
        (planar("R||cm|m|2 cm|m cm^2"), planar("R||cm|m|cm+cm|m*cm*cm")),
        (planar(r"R||l_1|m_{1}|l_{c1}|\frac{1}{12} m_1 l_{1}^{2}"), planar("R||l_1|m_1|l_c1|m_1*l_1^2/12")),
        (planar("R||l|m_1|l|m1 l^2"), planar("R||l|m_1|l|m_1 l^2")),
        (planar("R||2l|m|l/2|ml^2/12", "R||l2|m2||m2l2²/3"), planar("R||2l|m|l/2|m*l^2/12", "R||l2|m2||m2*l2^2/3")),
        (planar(r"R||λ|\lambda|lambda"), planar("R||lam|lam|lam")),
        (
            "spatial;(0, 0, -9.81) m/s²;;R|[0, 0, 1]|(1, 0, 2) cm|0, 0, θ1 + 30|1|[(a), 0, (a)]|diag(1, 2, 2)",
            "spatial;0, 0, -9.81;;R|z|0.01, 0, 0.02|0, 0, pi/6|1|a, 0, a|1, 2, 2",
        ),
        ("spatial;;;P|x|d1, 0, 1||1||[[1,0,0],[0,1,0],[0,0,1]]", "spatial;;;P|x|0, 0, 1||1||1"),
    ],
)
def test_a_printed_table_is_the_plain_one(printed, plain):
    one, other = read_table(printed), read_table(plain)
    assert one.names == other.names
    rng = np.random.default_rng(0)
    values = {name: rng.uniform(0.5, 2) for name in one.names}
    state = rng.normal(size=(3, len(one.ends)))
    models = [table.description.build(values) for table in (one, other)]
    assert_close(*(dyn.inverse_dynamics(model, *state) for model in models))
    assert_close(*(dyn.forward_kinematics(model, state[0]) for model in models))


@pytest.mark.parametrize(
    ("table", "place", "code"),
    [
        (dh("R|||1|9O"), [1, "alpha"], "letter_for_zero"),
        (dh("R|||1|1.570796327"), [1, "alpha"], "angle_unclear"),
        (dh("R|θ1 - 1.57||1|"), [1, "theta"], "angle_unclear"),
        (planar("R|3.1415|1|1|1"), [1, "turn"], "angle_unclear"),
        (dh("R||O.5|1|"), [1, "d"], "letter_for_zero"),
        (dh("R|||2 kg|"), [1, "a"], "unit_misplaced"),
        (dh("R|||l mm|"), [1, "a"], "unit_misplaced"),
        (dh("R|||90°|"), [1, "a"], "unit_misplaced"),
        (dh("R|||1|5mm"), [1, "alpha"], "unit_misplaced"),
        (dh("R|2 θ1||1|"), [1, "theta"], "variable_scaled"),
        (dh("R|θ1||1|", "R|θ1 + θ2||1|"), [2, "theta"], "variable_of_other_row"),
        (dh("R|θ1||l cos θ1|"), [1, "a"], "variable_misplaced"),
        (planar("R||1|1|1", "P||q2|1"), [2, "length"], "variable_misplaced"),
        (planar("R||1|1|1|||20 N/m"), [1, "stiffness"], "unit_misplaced"),
        (planar("R||l|m|ml"), [1, "centre"], "names_run_together"),
        (planar("R||1|-1"), [1, "mass"], "link_negative"),
        ("spatial;;;R|z||10, 0, θ1", [1, "rpy"], "variable_misplaced"),
        ("spatial;;;R|z|1,,2", [1, "at"], "entry_empty"),
        ("spatial;;;R|z|100, 0, 425 mm", [1, "at"], "unit_unclear"),
        ("spatial;;;R|a, 0, 1", [1, "axis"], "bad_axis_name"),
        ("spatial;0, -g;;R", [0, "gravity"], "cell_count"),
    ],
)
def test_a_faulty_cell_is_named_with_its_cause(table, place, code):
    with pytest.raises(dyn.InputError) as refusal:
        read_table(table).description.build({"g": 1})
    assert (refusal.value.details["place"], refusal.value.details["cause"].code) == (place, code)
    assert str(refusal.value.details["cause"]) not in Text("mechanism", "zh").error(refusal.value)


def test_the_names_in_stored_links_keep_their_spelling():
    table = read_table(planar("R|theta0|L_1|lambda1|d1|Lambda", "P|theta2|cm|2 M|O|kg"))
    assert table.names == ["theta0", "L_1", "lambda1", "d1", "Lambda", "theta2", "cm", "M", "O", "kg", "g"]


def test_any_cell_is_read_or_refused():
    rng, read = random.Random(0), 0
    pieces = [*"019.+-*/^()[],°_{}\\ '", "θ1", "q1", "m", "l", "ml", "pi", "mm", "deg", "rad", "sin", "e9", "\\frac"]
    for _ in range(600):
        row = ["R", "z", "l, 0, 0", "", "m", "", "", "", "", ""]
        column = rng.randrange(1, len(row))
        row[column] = "0, 0, " * (column in (2, 3, 5)) + "".join(rng.choices(pieces, k=rng.randint(1, 4)))
        with suppress(dyn.InputError):
            table = read_table("spatial;;;" + "|".join(row))
            table.description.build(dict.fromkeys(table.names, 0.7))
            read += 1
    assert read > 30


def test_the_library_does_not_take_degrees_for_radians():
    for rows, values in [([{"alpha": 90}], {}), ([{"theta": "-90"}], {}), ([{"alpha": "b"}], {"b": 90})]:
        with pytest.raises(dyn.InputError, match="90°"):
            dyn.from_dh(rows, **values)
    with pytest.raises(dyn.InputError, match="radians"):
        dyn.mechanism([dyn.link("R", rpy=(0, 45, 0))])
    assert_close(*(dyn.forward_kinematics(dyn.from_dh([{"alpha": alpha}]), [0]) for alpha in ("450°", np.pi / 2)))


TWO_R = planar("R||l1|m1|l1", "R||l2|m2|l2")


@pytest.mark.parametrize(
    ("table", "entry", "typed", "code"),
    [
        (TWO_R, "M11", "(m1+m2) l1^2 + m2 l2^2 + 2 m2 l1 l2 cos(q2)", "right"),
        (TWO_R, "M12", r"M22 + m_2 l_1 l_2 \cos q_2", "right"),
        (TWO_R, "h1", "-m2 l1 l2 s2 (2 θ̇1 θ̇2 + θ̇2²)", "right"),
        (TWO_R, "h2", "m2*l1*l2*s2*qd1**2", "right"),
        (TWO_R, "G2", "m2 g l2 c12", "right"),
        (TWO_R, "G2", "9.81 m2 l2 cos(q12)", "right"),
        (TWO_R, "G2", "-m2 g l2 cos(q1+q2)", "sign"),
        (TWO_R, "G2", "9 m2 l2 c12", "wrong"),
        (TWO_R, "M12", "m2 l2^2", "term_missing"),
        (planar("P|||1", "R|||||I", "P|||μ"), "h2", r"2 \mu q_3 \dot{q_3} \dot{q}_{2}", "right"),
        ("planar;0, -9.81, 0;;R||λ|m|λ||c1", "G1", "m g λ cos θ1", "right"),
        ("modified;;;R|||θ1||||I;P|90|||d2|m", "M11", "I + m d2^2", "right"),
    ],
)
def test_an_answer_is_marked(table, entry, typed, code):
    assert mark_entry(read_table(table), entry, typed).code == code


def test_an_answer_is_shown_as_it_was_read_and_may_not_be_the_question():
    table = read_table(planar("P|a||w"))
    assert mark_entry(table, "G1", "w sin(a) g").read_as == r"w\,\sin(a)\,g"
    with pytest.raises(dyn.InputError, match="asked for"):
        mark_entry(read_table(TWO_R), "M12", "M21")
