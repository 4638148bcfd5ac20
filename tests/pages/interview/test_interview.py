"""The question bank, the glossary, the mock round and the stored progress."""

import json
import random
import re
from contextlib import suppress

import numpy as np
import pytest

from dynamics import InputError, coriolis_matrix, inverse_dynamics, mass_matrix
from dynamics.joints import Revolute
from dynamics.kinematics import frames
from pages.interview import bank, mock, work
from pages.interview.catalogue import DRILLS
from pages.interview.derivation import ROUTES
from pages.interview.keeper import Keeper
from pages.interview.progress import KEPT_ROUNDS, MAX_SIZE, Progress, Record, Score, dumps, loads
from pages.interview.views import derive
from pages.kit.scene import load_scene
from pages.kit.text import LANGUAGES, Text, page_names, text_file
from tests.support import RELEASED_PROGRESS, assert_close, random_tree

VERSION_1 = (
    '{"version":1,"items":{"drill/gravity":{"at":1700000000000,"right":2,"wrong":1,"missed":true}},'
    '"rounds":[{"at":1700000000000,"right":7,"total":10}]}'
)


def test_the_bank_has_every_pages_questions_and_each_can_be_said_in_a_minute():
    written = sum(len(text_file(page, "en").get("questions", [])) for page in page_names())
    english, chinese = (bank.questions(lang) for lang in LANGUAGES)
    assert len(english) == written + sum(len(text_file(name, "en")["general"]) for name in bank.GENERAL_QUESTIONS) >= 30
    assert list(english) == list(chinese) and {q.level for q in english.values()} == set(bank.LEVELS)
    for item, question in english.items():
        assert len(re.sub(r"\$[^$]+\$", "formula", question.answer).split()) <= 150, item
        assert re.search("[\u4e00-\u9fff]", chinese[item].answer), item


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_question_gives_a_second_meaning_to_h_or_n(lang):
    """In the drills and derivations h is C q̇, and N is the gear ratio."""
    for item, question in bank.questions(lang).items():
        words = " ".join(
            [question.question, question.answer, question.mistake, question.follow_up, question.follow_up_answer]
        )
        formulas = " ".join(re.findall(r"\$[^$]+\$", words))
        symbols = re.sub(r"\\(?:mathrm|text|operatorname)\{.*?\}|\\[A-Za-z]+", "", formulas)
        assert "h" not in symbols, item
        assert "N" not in symbols or question.id == "gear_ratio", item


def test_general_questions_link_to_real_scenes():
    for question in [entry for name in bank.GENERAL_QUESTIONS for entry in text_file(name, "en")["general"]]:
        link, text = dict(question["link"]), Text(question["page"], "en")
        for key in {"step", "preset", "experiment"} & set(link):
            assert link.pop(key) in [entry["id"] for entry in text.get(f"{key}s")]
        assert not load_scene(question["page"]).settings(link).problems


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_pseudocode_gives_the_engines_torques(lang):
    rng, n = np.random.default_rng(4), 5
    model = random_tree(rng, n, kinds=(Revolute,), chain=True)
    q, qd, qdd = rng.normal(size=(3, n))
    at = frames(model, q)
    links = list(zip(at["R"], model.bodies, strict=True))
    scope = {"n": n, "qd": qd, "qdd": qdd, "gravity": model.gravity, "F": {}, "torque": {}, "tau": np.zeros(n)}
    scope |= {"zero": np.zeros(3), "cross": np.cross, "dot": np.dot, "m": [body.inertia.mass for _, body in links]}
    scope |= {"z": [R @ body.joint.axis for R, body in links], "I": [R @ b.inertia.tensor @ R.T for R, b in links]}
    scope |= {"c": at["com"] - at["origin"], "r": np.diff(at["origin"], axis=0, append=np.zeros((1, 3)))}
    answer = bank.questions(lang)["question/two_link_arm/pseudocode"].answer
    exec(answer.split("```")[1].removeprefix("python"), scope)
    assert_close(scope["tau"], inverse_dynamics(model, q, qd, qdd))


def test_the_christoffel_formula_as_printed_gives_the_engines_c():
    rng = np.random.default_rng(6)
    model = random_tree(rng, 3, kinds=(Revolute,), chain=True)
    q, qd = rng.normal(size=(2, 3))
    slopes = [(mass_matrix(model, q + step) - mass_matrix(model, q - step)) / 2e-5 for step in 1e-5 * np.eye(3)]
    for lang in LANGUAGES:
        text = Text("interview", lang)
        answer = bank.questions(lang)["question/two_link_arm/skew_symmetry"].answer
        for printed in (answer, text.get("summary.ideas")[1], text("derive.lagrange.velocity.hint")):
            terms = re.findall(r"(- )?\\frac{\\partial M_{(..)}}{\\partial q_(.)}", printed)
            gamma = sum((-1 if minus else 1) * np.einsum(f"{by}{of}->ijk", slopes) for minus, of, by in terms) / 2
            assert gamma @ qd == pytest.approx(coriolis_matrix(model, q, qd), abs=1e-7)


def test_drills_and_terms_belong_to_real_pages():
    assert {drill.page for drill in DRILLS.values()} | {term.page for term in bank.look_up("")} <= set(page_names())


@pytest.mark.parametrize(
    ("chinese", "queries"),
    [
        ("惯性矩阵", ["inertia matrix", "Mass Matrix", "质量矩阵"]),
        ("科氏力", ["哥氏力", "科里奥利", "coriolis"]),
        ("惯性张量", ["惯量张量"]),
        ("质心", ["center of mass", "ＣｏＭ"]),
        ("广义坐标", ["generalized coordinates"]),
        ("动能", ["K"]),
        ("拉格朗日函数", ["Lagrangian", "拉格朗日量"]),
        ("虚功", ["virtual work"]),
        ("向心加速度", ["centripetal", "向心力"]),
        ("刚度", ["stiffness"]),
        ("重心", ["centre of gravity", "center of gravity"]),
        ("机械臂", ["manipulator"]),
        ("无源性", ["passivity"]),
        ("惯性主轴", ["惯性张量对角化"]),
        ("转动惯量", ["惯性矩", "moment of inertia"]),
        ("转动关节", ["转动铰", "revolute"]),
        ("牛顿-欧拉", ["newton euler", "牛顿欧拉", "rnea"]),
    ],
)
def test_a_term_is_found_first_by_any_of_its_names(chinese, queries):
    assert {bank.look_up(query)[0].zh for query in queries} == {chinese}


def test_the_glossary_names_each_thing_once():
    terms = bank.look_up("")
    assert len({term.en for term in terms}) == len({term.zh for term in terms}) == len(terms) > 100
    assert bank.look_up("zzz(.*") == []


def test_a_round_has_ten_tasks_and_what_was_missed_comes_back():
    keeper, items = Keeper(), list(bank.questions("en"))
    for item in [*items[:2], "drill/gear"]:
        keeper.record(item, False)
    keeper.record(items[2], True)
    for seed in range(5):
        asked = set(mock.deal(keeper.progress, random.Random(seed), 0).items)
        assert len(asked) == 10 and {*items[:2], "drill/gear"} <= asked and items[2] not in asked
    keeper.record(items[0], True)
    assert items[0] not in mock.deal(keeper.progress, random.Random(0), 0).items


def test_a_first_round_spreads_over_topics_and_runs_out():
    round_ = mock.deal(Progress(), random.Random(1), 100)
    assert len({bank.questions("en")[task].page for task in round_.items if not round_.problem(task)}) == 7
    assert [round_.seconds_left(now) for now in (100, 160, 5000)] == [900, 840, 0]


def test_work_in_hand_is_read_back_and_what_no_longer_fits_is_started_afresh():
    round_ = mock.deal(Progress(), random.Random(1), 100)
    round_.go(3)
    held = work.Work(work.Attempt("", "rod", 7, "2 s"), round_, {"derive/lagrange/T": "m1"}, {"hint": True})
    stored = work.dumps(held)
    assert work.loads(stored) == held
    assert work.loads(stored.replace('"rod"', '"gone"')).attempt is None
    assert work.loads(stored.replace(round_.items[0], "question/gone")).round is None
    assert work.loads(stored.replace('"place": 3', '"place": 30')).round is None
    for damaged in ("", "null", "[]", stored[:-3], stored.replace('"seed": 7', '"seed": "7"'), '{"other": 1}'):
        assert work.loads(damaged) == work.Work()


def test_version_1_is_read_and_written_back_unchanged():
    progress = loads(VERSION_1)
    assert progress.status("drill/gravity") == "missed" and progress.rounds[0].right == 7
    assert dumps(progress) == VERSION_1


def test_every_item_saved_by_the_first_release_still_names_a_task():
    tasks = {*bank.questions("en"), *map(mock.drill_item, DRILLS)}
    for route, steps in ROUTES.items():
        for step in steps:
            tasks.update(derive.items(route, step).values())
    assert set(loads(RELEASED_PROGRESS).items) <= tasks


def test_new_work_leaves_the_first_releases_records_as_they_were():
    before = json.loads(RELEASED_PROGRESS)
    keeper = Keeper()
    keeper.hear(RELEASED_PROGRESS)
    assert keeper.to_write() is None
    keeper.record("drill/rod", True)
    keeper.record_round(2e9, 3, 4)
    after = json.loads(keeper.to_write())
    assert after["items"].pop("drill/rod")["right"] == before["items"].pop("drill/rod")["right"] + 1
    assert after["items"] == before["items"]
    assert after["rounds"] == [*before["rounds"][1:], {"at": 2e12, "right": 3, "total": 4}]


@pytest.mark.parametrize(
    ("stored", "code"),
    [
        *[(text, "damaged") for text in ("", "null", "[]", "{}", VERSION_1[:-9], "[" * 100_000)],
        *[(VERSION_1.replace(":2,", f":{count},"), "damaged") for count in ("-1", "2.5", "true", "NaN", "9" * 5000)],
        (VERSION_1.replace('"items"', '"notes":"mine","items"'), "damaged"),
        (VERSION_1.replace('"total":10', '"total":0'), "damaged"),
        ('{"version":2,"anything":[]}', "newer"),
        (" " * MAX_SIZE + VERSION_1, "large"),
    ],
    ids=lambda value: value[:12],
)
def test_unreadable_progress_is_replaced_only_on_request(stored, code):
    keeper = Keeper()
    keeper.hear(stored)
    keeper.record("drill/rod", True)
    assert keeper.fault.code == f"progress_{code}" and keeper.to_write() is None
    keeper.discard_stored()
    keeper.hear(stored)
    assert list(loads(keeper.to_write()).items) == ["drill/rod"]


def test_altered_progress_is_refused_or_kept_whole():
    rng, kept = random.Random(3), 0
    for _ in range(2000):
        at = rng.randrange(len(VERSION_1))
        altered = (
            VERSION_1[:at] + rng.choice(["", "0", '"', "[]", "{}", "null", "é"]) + VERSION_1[at + rng.randrange(4) :]
        )
        with suppress(InputError):
            assert json.loads(dumps(loads(altered))) == json.loads(altered)
            kept += 1
    assert 50 < kept < 1000


def test_nothing_is_written_before_the_browser_is_heard_or_twice():
    keeper = Keeper()
    keeper.record("drill/rod", False)
    assert keeper.to_write() is None
    keeper.hear(VERSION_1)  # from an earlier visit, or another tab
    written = keeper.to_write()
    assert set(loads(written).items) == {"drill/rod", "drill/gravity"}
    keeper.hear(written)
    assert keeper.to_write() is None and keeper.progress.items["drill/rod"].wrong == 1
    keeper.erase()
    assert loads(keeper.to_write()) == Progress()


def test_merging_keeps_the_later_result_and_the_last_rounds():
    ahead = Progress({"a": Record(10**13, 1, 0, False)}, tuple(Score(at, 1, 10) for at in range(99)))
    merged = ahead.merged(ahead.attempt("a", False, now=5))
    assert merged.status("a") == merged.merged(ahead).status("a") == "missed"
    assert len(merged.rounds) == KEPT_ROUNDS and merged.rounds[-1].at == 98
