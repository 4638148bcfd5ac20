"""Whatever leaves the page gives back the engine's numbers: for the presets, awkward names and seeded random tables."""

import json
import re
import subprocess
from functools import cache

import mujoco
import numpy as np
import pinocchio as pin
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.builder.cells import token_of
from dynamics.builder.table import read_table
from dynamics.builder.urdf import shortcomings, write_urdf
from dynamics.energy import kinetic_energy, potential_energy
from dynamics.forces import element_force
from dynamics.formulas.expression import evaluate, parse
from dynamics.tracing import numeric
from dynamics.urdf.reader import read_urdf
from pages.lessons.mechanism import printed, written
from tests.pages.lessons.mechanism.test_lesson import GALLERY, PROBLEMS
from tests.support import assert_close


def random_table(seed):
    rng = np.random.default_rng(seed)
    form = ("planar", "spatial", "standard", "modified")[seed % 4]

    def any_of(*texts):
        return rng.choice(texts)

    def angle():
        return any_of("", "90", "-90", "30", "β")

    def length():
        return any_of("", "l", "0.3", "l + Δ", "l/3", "-ν")

    rows = []
    for i in (1, 2):
        com = f"{length() or 0}, 0, 0.1"
        placement = {
            "planar": [angle(), length()],
            "spatial": [any_of("x", "-y", "z"), f"{length() or 0}, 0.2, 0", f"{angle() or 0}, 0, 0"],
            "standard": [angle(), length(), length(), any_of("", "90")],
            "modified": [any_of("", "90"), length(), angle(), length()],
        }[form]
        body = [f"m_{i}", length() if form == "planar" else com, any_of("I", f"m_{i} l^2/12"), any_of("", "c")]
        rows.append("|".join([any_of("R", "R", "-R", "P"), *placement, *body, any_of("", "k"), "0.2"]))
    return ";".join([form, any_of("0, -g, 0", "g, 0, 0", "0, 0, g"), "0.1, 0, 0", *rows])


DRIVEN = ("hoop", "kapitza", "ladder", "own_pd", "four_bar")
TABLES = {name: values["table"] for name, values in GALLERY.items() if name in DRIVEN or name not in PROBLEMS}
TABLES |= {f"random{seed}": random_table(seed) for seed in range(8)}
TABLES |= {
    "incline": "planar;0,-g,0;;P|a||m",
    "cone": "spatial;0,0,-g;;R|z;P|z||0, a, 0|m",
    "greek": "planar;0,-g,0;;R||Δ|λ|ν|ξ|lambda1;R||L_1|mass|l_{c1}|Ω_α",
    "keywords": "planar;0,-g,0;;R||end|M|case|function|T|until",
    "functions": "planar;0,-g,0;;P|a|h tan(a)|3*2^n;R||sqrt(h)|m/(1 + n)|h/cos(a)",
}
tables = pytest.mark.parametrize("name", TABLES)


def applied(model, q, qd):
    return element_force(model, q, qd, "external")


@cache
def case(name):
    """The table, values for its names, a state, and the engine's numbers there."""
    table = read_table(TABLES[name])
    rng = np.random.default_rng(0)
    values = {name: rng.uniform(0.4, 1.2) for name in table.names} | {"g": 9.81}
    model = table.description.build(values).after(0.3)
    q, qd = rng.normal(size=(2, model.nv))
    M, C, G = dyn.mass_matrix(model, q), dyn.coriolis_matrix(model, q, qd), dyn.gravity_torque(model, q)
    J = dyn.jacobian(model, q, point=[part.value(values) for part in table.tip])
    (T,), (V,) = numeric(kinetic_energy, model)(q, qd), numeric(potential_energy, model)(q)
    true = {"T": T, "V": V, "M": M, "C": C, "G": G, "J": J[[0, 1, 5]] if table.form == "planar" else J}
    true["Q"] = numeric(applied, model)(q, qd)
    true["tau_k"] = dyn.inverse_dynamics(model, q, 0 * q, 0 * q) - G + numeric(applied, model)(q, 0 * q)
    true["tau_f"] = dyn.inverse_dynamics(model, q, qd, 0 * q) - C @ qd - G - true["tau_k"] + true["Q"]
    if model.loops:
        ends = [(point.link, [part.value(values) for part in point.place]) for point in table.attached[0][1].points]
        true["Phi"] = np.subtract(*[dyn.forward_kinematics(model, q, *end)[:2, 3] for end in ends])
        true["Phi_q"] = np.subtract(*[dyn.jacobian(model, q, *end)[:2] for end in ends])
    rows = list(enumerate(table.description.coordinates))
    state = {f"{stem}{row + 1}": x[i] for stem, x in (("q", q), ("qd", qd)) for i, row in rows}
    time = {"t": 0.3} if any("t" in part.variables for _, part in table.uses) else {}
    return table, time | {name: values[name] for name in table.names}, q, qd, state, true


@pytest.fixture(autouse=True)
def long_formulas_are_read(monkeypatch):
    monkeypatch.setattr("dynamics.formulas.tokens.MAX_LENGTH", 20_000)


def read_back(latex, known):
    """As a reader takes it: a sine's angle runs on to the next function or sign."""
    if "bmatrix" in latex:
        rows = re.search(r"\\begin\{bmatrix\}(.*)\\end\{bmatrix\}", latex)[1].split(r"\\")
        return [[read_back(entry, known) for entry in row.split("&")] for row in rows]
    text = re.sub(r"\\(begin|end)\{aligned\}|\\\\|&|\\quad", " ", latex).split("=")[-1]
    symbol = r"(?:\\dot\{q\}|\\(?!sin|cos|tan|left|right|frac|sqrt)[A-Za-z]+|[A-Za-z])(?:_\{[^{}]*\}|_\d)?(?:\^\{\d\})?"
    text = re.sub(rf"(\\(?:sin|cos|tan)(?:\^\{{\d\}})?)((?: {symbol})+)", r"\1(\2)", text)
    return float(evaluate(parse(re.sub(" +", " ", text), known), known))


def assert_printed(found, true):
    """Numbers are printed with four digits."""
    np.testing.assert_allclose(np.squeeze(found), np.squeeze(true), atol=2e-3 * np.abs(true).max() + 1e-9)


@tables
def test_the_printed_formulas_and_their_latex_read_back(name):
    table, values, _, _, state, true = case(name)
    known = state | {token_of(name): value for name, value in values.items()}
    for part, lines in printed.results(table.source).items():
        for left, latex in lines:
            digits = "".join(re.findall(r"_\{(\d+)\}$", left))
            expected = np.asarray(true[part])[tuple(int(digit) - 1 for digit in digits)]
            assert_printed(read_back(latex, known), true["T"] - true["V"] if left.startswith("L") else expected)
    rows = written.code(table.source, "LaTeX").splitlines()[1:-1]
    for part, row in zip(written.parts_of(table.source), rows, strict=True):
        assert_printed(read_back(row, known), true[part])


def test_formulas_are_printed_as_in_a_textbook():
    assert printed.results(TABLES["incline"])["V"][0].latex == r"V = m g q_{1} \sin a"
    latex = written.code(TABLES["greek"], "LaTeX")
    assert all(name in latex for name in (r"\lambda", r"\nu", r"\xi", r"\Delta", "l_{c1}", r"\Omega_{\alpha}"))


@tables
def test_the_sympy_and_numpy_code_runs(name):
    table, values, q, qd, state, true = case(name)
    in_numpy, in_sympy = {}, {}
    exec(written.code(table.source, "NumPy"), in_numpy)
    exec(written.code(table.source, "SymPy"), in_sympy)
    numbers = {sp.Symbol(name): value for name, value in (values | state).items()}
    for part, found in in_numpy["equations"](q, qd, **values).items():
        assert_close(found, true[part], 1e-7)
        formula = sp.sympify(in_sympy.get(f"{part}_", in_sympy[part]))
        assert_close(np.array(formula.xreplace(numbers), float).squeeze(), np.squeeze(true[part]), 1e-7)


def test_the_matlab_code_runs_in_octave(tmp_path):
    script = []
    for name in TABLES:
        table, values, q, qd, _, _ = case(name)
        code = written.code(table.source, "MATLAB")
        (tmp_path / f"of_{name}.m").write_text(code.replace("= equations(", f"= of_{name}("))
        arguments = ", ".join(map(str, [q.tolist(), qd.tolist(), *values.values()]))
        count = len(written.parts_of(table.source))
        script.append(f"r = cell(1, {count}); [r{{:}}] = of_{name}({arguments}); disp(jsonencode(r));")
    (tmp_path / "every_table.m").write_text("\n".join(script))
    done = subprocess.run(["octave-cli", "--norc", "every_table.m"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name, line in zip(TABLES, done.stdout.splitlines(), strict=True):
        for part, found in zip(written.parts_of(TABLES[name]), json.loads(line), strict=True):
            assert_close(np.squeeze(found), np.squeeze(case(name)[-1][part]), 1e-7)


@pytest.mark.parametrize("name", [name for name in TABLES if name not in DRIVEN])
def test_the_urdf_has_the_same_dynamics_in_pinocchio_and_mujoco(name):
    table, values, q, qd, _, true = case(name)
    model = table.description.build(values)
    assert shortcomings(model) == (["springs"] if np.abs(true["tau_k"]).max() > 1e-9 else [])
    urdf = write_urdf(model, np.zeros(3)).decode()
    qdd = np.linspace(1, 2, model.nv)
    tau = true["M"] @ qdd + true["C"] @ qd + true["G"]

    assert not read_urdf(urdf.encode()).warnings

    peer = pin.buildModelFromXML(urdf)
    assert_close(pin.rnea(peer, peer.createData(), pin.integrate(peer, pin.neutral(peer), q), qd, qdd), tau, 1e-6)

    simulated = mujoco.MjModel.from_xml_string(urdf)
    data = mujoco.MjData(simulated)
    data.qpos, data.qvel, data.qacc = q, qd, qdd
    mujoco.mj_inverse(simulated, data)
    assert_close(data.qfrc_inverse, tau + true["tau_f"], 1e-5)


@pytest.mark.parametrize(
    ("table", "lacking"),
    [
        ("planar;0, -1.62, 0;;R||1|1|1", ["gravity"]),
        ("planar;;;R||1|1|1|||5", ["springs", "gravity"]),
        ("spatial;0, 0, -9.81;;R|z;R|y|||1||1, 0, 0", ["inertia"]),
    ],
)
def test_what_a_urdf_would_lack_is_named(table, lacking):
    assert shortcomings(read_table(table).description.build({})) == lacking
