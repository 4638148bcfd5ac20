"""Whatever NumPy code is traced, the stage's machine gives Python's numbers, or the tracer refuses it and says why."""

import base64
import json
import math
import random
import re
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest

from dynamics import tracing
from dynamics.tracing import Untraceable, as_array, indices, numeric, whole
from dynamics.tracing.numbers import ALLOWED, lifted
from dynamics.tracing.program import Program
from dynamics.tracing.tape import record

# Two sliders and the number of samples. With three, a run is as long as a fixed axis.
NAMES = ["a", "b", "samples"]
INPUTS = [(1.37, -0.61, 7), (-2.19, 0.83, 3), (0.71, 1.93, 130), (0.43, -1.27, 1)]
UFUNCS = sorted((f for f in ALLOWED if isinstance(f, np.ufunc) and f is not np.matmul), key=lambda f: f.__name__)


def words(a, b, samples):
    """What an expression may use: numbers, a fixed vector and matrix, and series of each shape."""
    n = whole(samples)
    k = indices(n)
    t = 0.173 * k + 0.059
    q = np.sin(a * t) + b * t
    X = np.column_stack([q, np.cos(t + b), a / (1 + t)])
    v = as_array([a, b, 0.31])
    M = as_array([[a, 0.23, 0], [b, a * b, -1.1], [0, 0.47, b]])
    given = {"a": a, "b": b, "n": n, "k": k, "t": t, "q": q, "X": X, "v": v, "M": M, "R": X[:, :, None] * M}
    return vars(tracing) | {"np": np, "math": math} | given


def in_python(source, names, undefined="raise"):
    """Its value, or None where Python itself has none."""
    with warnings.catch_warnings(), np.errstate(divide=undefined, invalid=undefined):
        warnings.simplefilter("ignore")
        try:
            value = np.asarray(eval(source, names))
        except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError):
            return None
    return value.astype(float) if value.dtype in (bool, int, float) else None


def traced(sources, program):
    """The value of each that is not refused."""
    names = words(*program.given.values())
    values = {}
    for source in sources:
        try:
            with np.errstate(all="ignore"):
                values[source] = lifted(eval(source, names))
        except Untraceable:
            pass
        except (IndexError, TypeError, AttributeError) as error:  # a plain array, or a number, refuses by itself
            assert re.search("only integers|not subscriptable", str(error)) or re.search(r"np\.(as)?array\(", source), (
                source
            )
    return values


def in_the_stage(sources):
    """The value of each expression for each of `INPUTS`. All are played in one Node process."""
    arrays = {}
    with record() as tape:
        program = Program(tape, NAMES)
        for source, value in traced(sources, program).items():
            samples_first = np.moveaxis(value, value.axis, 0) if value.axis else value
            arrays[source] = value.axis, program.describe(samples_first)
        description, module = program.finish()
    job = {"program": description, "module": base64.b64encode(module).decode(), "inputs": INPUTS}
    job["arrays"] = [array for _, array in arrays.values()]
    played = json.loads(
        subprocess.check_output(["node", Path(__file__).with_name("play.js")], input=json.dumps(job), text=True)
    )

    def as_numpy(found, axis):
        array = np.array(found["data"], dtype=float).reshape(found["shape"])
        return np.moveaxis(array, 0, axis) if axis else array

    return {source: [as_numpy(run[i], axis) for run in played] for i, (source, (axis, _)) in enumerate(arrays.items())}


def same(found, expected):
    return found.shape == expected.shape and np.allclose(found, expected, rtol=1e-9, atol=1e-9, equal_nan=True)


WANTED = [
    *("q - q.mean()", "q / t.size", "q / t.shape[0]", "np.cumsum(q)", "np.maximum.accumulate(q)", "X.cumsum(axis=0)"),
    *("t[q.argmax()]", "X.argmin(axis=0)", "X.argmax(axis=1)", "X.mean(axis=1)", "X.mean()", "X.std(axis=0)"),
    *("q % 0.4", "q % -0.4", "q // 0.3", "k % 2 == 0", "np.round(q, 1)", "q.astype(int)"),
    *("q[-1]", "q[::-1]", "q[1::2]", "q[-200:]", "q[:-200]", "q[5:1:-2]", "q[-k]", "q - q[:1]", "X[n // 2, 1:]"),
    *("np.diff(q)", "np.diff(q > 0)", "(0 * t + 1).sum()", "np.zeros_like(t)", "np.ones_like(X).sum(axis=0)"),
    *("X.T", "X.T @ X", "X @ M", "R @ v", "q @ t", "np.cross(X, v)", "np.einsum('nij,nj->ni', R, X)"),
    *("np.roll(X, 1, axis=1)", "R.reshape(-1, 9)", "R.reshape(*X.shape, 3)", "np.stack([q, t]).max(axis=0)"),
    *("X - X.max(axis=0, keepdims=True)", "steady(v, t).sum(axis=0)", "first_false(q < 0.5)", "X[:, :0].sum(axis=1)"),
    *("np.maximum(np.sqrt(q), 0.5)", "np.sqrt(q).max()", "np.sqrt(q).argmin()", "np.isnan(np.log(q))", "~(q > 0)"),
]


def test_what_a_lesson_commonly_wants_is_traced_and_right():
    sources = WANTED + [
        f"np.{f.__name__}({', '.join(['q', 'b'][: f.nin])})" for f in UFUNCS if "bitw" not in f.__name__
    ]
    sources.remove("np.invert(q)")
    found = in_the_stage(sources)
    assert list(found) == sources
    for i, given in enumerate(INPUTS):
        names = words(*given)
        assert [source for source in sources if not same(found[source][i], in_python(source, names, "ignore"))] == []


def doubled(x):
    return 2 * x


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("np.sort(q)", "np.sort cannot be traced.*argmax"),
        ("np.median(q)", "np.median cannot"),
        ("np.logaddexp(q, a)", "np.logaddexp cannot"),
        ("q.nonzero()", r"\.nonzero cannot"),
        ("np.roll(q, 1)", "np.roll would cut, join or reorder"),
        ("np.split(q, [200])", "np.split would cut"),
        ("np.concatenate([q, t])", "np.concatenate would cut, join"),
        ("X.ravel()", "np.ravel would"),
        ("np.diff(q, prepend=0)", r"np.diff takes only \(x, n, axis\).*prepend"),
        ("np.linalg.norm(v, 1)", "norm takes only"),
        ("len(q)", r"length\(x\)"),
        ("sum(q)", "loop over"),
        ("np.asarray(q).mean()", "as_array for np.array"),
        ("np.c_[t, q]", "column_stack"),
        ("np.zeros(t.shape)", "steady"),
        ("q[q > 0]", r"where\(mask"),
        ("q[[0, -1]]", "one index"),
        ("v[n]", "choose with `where`"),
        ("q + np.arange(7)", r"indices\(n\)"),
        ("q[:, None] - q", "meet another axis"),
        ("max(a, b)", "np.maximum"),
        ("math.sin(a)", "NumPy's functions"),
        ("round(a)", "np.round"),
        ("(q > 0) + (t > 1)", r"a \| b"),
        ("~(a > 0)", "logical_not"),
        ("k & 1", "use %"),
        ("q.__iadd__(1)", "x = x \\+ y"),
        ("q.__setitem__(0, 1)", "in place"),
        ("numeric(doubled)(t)", r"t\[:, None\]"),
    ],
)
def test_the_rest_is_refused_with_what_to_write(source, advice):
    with record() as tape:
        names = words(*Program(tape, NAMES).given.values())
        with pytest.raises(Untraceable, match=advice):
            eval(source, names | {"numeric": numeric, "doubled": doubled})


def calls(names, *arguments):
    return [f"np.{name}({given})" for name in names.split() for given in arguments]


REDUCING = "sum prod max min mean std var any all argmax argmin cumsum ptp linalg.norm"
# In a form, $ stands for an expression, # for an axis, and ? for what may stand between an index's commas.
FORMS = [
    *[f"($ {sign} $)" for sign in ("+", "-", "*", "/", "%", "//", "@", "<", ">=", "&", "|") for _ in range(2)],
    *[f"np.{f.__name__}({', '.join('$' * f.nin)})" for f in UFUNCS[::3]],
    *calls(REDUCING, "$", "$, axis=#", "$, axis=#, keepdims=True"),
    *calls("ravel squeeze transpose diag diagonal atleast_2d zeros_like size sort flip", "$"),
    *calls("diff flip expand_dims count_nonzero sort minimum.accumulate", "$, axis=#"),
    *calls("stack concatenate hstack vstack column_stack array", "[$, $]"),
    *calls("dot outer cross append multiply.outer full_like", "$, $"),
    *("np.stack([$, $], axis=#)", "np.concatenate([$, $], axis=#)", "np.roll($, 1, axis=#)", "np.roll($, 2)"),
    *("np.repeat($, 2, axis=#)", "np.tile($, 2)", "np.swapaxes($, #, #)", "np.moveaxis($, #, #)", "np.round($, 1)"),
    *("np.broadcast_arrays($, $)[0]", "np.split($, [2], axis=#)[1]", "np.where($ > $, $, $)", "np.clip($, -1, $)"),
    *("np.einsum('ij,ij->j', $, $)", "np.einsum('ijk,ik->ji', $, $)", "as_array([$, $])", "steady($, t)"),
    *("$.reshape(-1, 1)", "$.reshape(-1, 3)", "$.reshape(3, -1)", "$.T", "$.size", "$.shape[#]", "$.astype(int)"),
    *("len($)", "length($)", "sum($)", "whole($)", "(~$)", "(-$)", "($ > 0.2)", "($ ** 2)", "np.asarray($)"),
    *["$[?]", "$[?, ?]", "$[?]", "$[?, ?]", "$[?, ?, ?]"] * 6,
]
LEAVES = [
    "a",
    "b",
    "n",
    "k",
    "t",
    "q",
    "q",
    "q",
    "X",
    "X",
    "X",
    "v",
    "M",
    "R",
    "R",
    "(q > 0.3)",
    "np.arange(3)",
    "(0.7)",
]
ITEMS = [":", ":", ":", "...", "None", "0", "-1", "2", "1:", ":-1", ":1", "::2", "::-1", "-2:", "2:120", "[2, 0]"]
ITEMS += ["k", "-k", "k // 2", "n - 2", ":n - 1", "q.argmax()", "q > 0", "[True, False, True]"]


def random_expressions(rng, earlier, wanted):
    """Each has a finite value for the first inputs or the second, and may be built on `earlier` ones."""
    trials = [words(*given) for given in INPUTS[:2]]
    found = []

    def fill(mark):
        if mark[0] == "$":
            return rng.choice(earlier if earlier and rng.random() < 0.7 else LEAVES)
        return rng.choice(ITEMS if mark[0] == "?" else ["0", "0", "1", "-1", "2"])

    while len(found) < wanted:
        source = re.sub(r"[$#?]", fill, rng.choice(FORMS))
        values = (in_python(source, names) for names in trials)
        if any(x is not None and 0 < x.size < 200 and np.isfinite(x).all() for x in values):
            found.append(source)
    return found


def grown(rng):
    """Four generations, each built on those expressions of the earlier ones that were not refused."""
    accepted = []
    for _ in range(4):
        sources = random_expressions(rng, accepted, 450)
        with record() as tape:
            accepted += traced(sources, Program(tape, NAMES))
    return list(dict.fromkeys(accepted))


def is_steady(source, expected, nudged):
    """Whether rounding cannot matter, as it does in the sign of (q - q.mean()).sum()."""
    near = [in_python(source, names) for names in nudged]
    return np.isfinite(expected).all() and all(x is not None and same(x, expected) for x in near)


def test_random_expressions_are_right_or_refused(seed=0):
    found = in_the_stage(grown(random.Random(seed)))
    assert len(found) > 1000
    wrong = set()
    for i, (a, b, samples) in enumerate(INPUTS):
        names = words(a, b, samples)
        nudged = [words(a + j * 1e-15, b - j * 1e-15, samples) for j in range(1, 9)]
        for source, values in found.items():
            expected = in_python(source, names)
            if expected is not None and not same(values[i], expected) and is_steady(source, expected, nudged):
                wrong.add((source, samples))
    assert sorted(wrong, key=lambda case: len(case[0])) == []
