"""The server's side of the stage: requests, queues, uploads and text."""

import asyncio
import csv
import io
import json
import struct
import threading
import time

import pytest

from dynamics import InputError
from dynamics.work import checkpoint
from pages.kit import uploads
from pages.kit.controls import Slider
from pages.kit.scene import Scene, load_scene
from pages.kit.text import Text, fill, literal
from pages.server import answers, export, queues
from pages.server.export import run_csv
from tests.support import run_async


def header(**request):
    data = answers.run(answers.Ask.read({"scene": "pendulum", **request}))
    return json.loads(data[4 : 4 + struct.unpack("<I", data[:4])[0]])


@pytest.mark.parametrize("bad", [0, "abc", "nan", float("inf"), 1e99, 10**400, None, True, [1], {}])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_server_refuses_a_bad_value_by_name_and_keeps_the_rest(bad, lang):
    answer = header(values={"L": bad, "m": "2"}, lang=lang, from_link=True)
    assert answer["values"] == {"m": 2}
    assert len(answer["notices"]) == 1 and Text("pendulum", lang)("controls.L") in answer["notices"][0]
    assert ("未采用" in answer["notices"][0]) == (lang == "zh")


@pytest.mark.parametrize(
    "body",
    [[], {}, {"scene": "../kit/text"}, {"scene": "home"}]
    + [
        {"scene": "pendulum", **extra}
        for extra in ({"lang": "xx"}, {"values": []}, {"drag": ["bob", "x", 1]}, {"a": 1})
    ],
)
def test_a_malformed_request_is_refused(body):
    with pytest.raises(InputError) as refusal:
        answers.Ask.read(body)
    assert refusal.value.code == "bad_request"


def test_a_link_with_a_removed_controls_key_opens_without_complaint():
    scene = Scene("pendulum", [Slider("L", 1, 2, 1, 0.1)], load_scene("pendulum").run, retired=("old",))
    assert [problem.details["name"] for problem in scene.settings({"old": "1", "typo": "1"}).problems] == ["typo"]


def burn(seconds=queues.HEAVY_SECONDS):
    start = time.thread_time()
    while time.thread_time() - start <= seconds:
        pass


def endless():
    while True:
        burn(0.005)
        checkpoint()


def test_a_heavy_visitor_queues_apart_and_a_full_queue_says_busy():
    gate = threading.Event()
    staying = threading.Event()

    async def lesson():
        shared = queues.Lanes()
        await shared.run("heavy", burn, staying)
        crowd = [asyncio.create_task(shared.run("heavy", gate.wait, staying)) for _ in range(30)]
        await asyncio.sleep(0)
        try:
            assert await asyncio.wait_for(shared.run("light", lambda: "served", staying), 30) == "served"
        finally:
            gate.set()
        outcomes = await asyncio.gather(*crowd, return_exceptions=True)
        assert {type(outcome) for outcome in outcomes} == {bool, queues.Busy}
        assert await shared.run("heavy", lambda: "recovered", staying) == "recovered"

    run_async(lesson())


def test_long_runs_let_light_and_heavy_ones_past_and_stop_when_nobody_waits():
    staying = threading.Event()
    gone = threading.Event()

    async def lesson():
        shared = queues.Lanes()
        await shared.run("classmate", burn, staying)
        newcomers = [asyncio.create_task(shared.run(name, endless, gone)) for name in "abc"]
        await asyncio.sleep(0)
        try:
            for visitor in ("light", "classmate"):
                assert await asyncio.wait_for(shared.run(visitor, lambda: "served", staying), 60) == "served"
        finally:
            gone.set()
        outcomes = await asyncio.wait_for(asyncio.gather(*newcomers, return_exceptions=True), 60)
        assert {type(outcome) for outcome in outcomes} == {queues.Abandoned}

    run_async(lesson())


def test_chores_pause_while_a_visitor_is_served():
    order = []
    begun, arrived = threading.Event(), threading.Event()

    def chores():
        begun.set()
        arrived.wait(30)
        order.append("first chore")
        yield
        order.append("second chore")

    def visit():
        arrived.set()
        burn()
        order.append("visitor")

    async def lesson():
        shared = queues.Lanes()
        background = asyncio.create_task(shared.when_idle(chores()))
        await asyncio.to_thread(begun.wait, 30)
        await shared.run("student", visit, threading.Event())
        await asyncio.wait_for(background, 30)

    run_async(lesson())
    assert len(order) == 3 and order[-1] == "second chore"


def test_an_upload_displaces_only_its_owners_and_expires():
    def expire():
        uploads._store.expire(time.monotonic() + uploads.LIFETIME + 1)

    expire()
    small = uploads.put("small", 1000, "student")
    first, second = (uploads.put(name, uploads.SHARE * 2 // 3, "teacher") for name in ("first", "second"))
    assert [uploads.find(token) for token in (small, first, second)] == ["small", None, "second"]
    with pytest.raises(InputError, match="full"):
        uploads.put("third", uploads.SHARE, "visitor")
    assert [uploads.find(token) for token in (small, second)] == ["small", "second"]
    expire()
    with pytest.raises(InputError, match="expired"):
        uploads.get(second)


def test_other_peoples_text_stays_text():
    assert fill("{{a}} {{b:.1f}}", {"a": "{{b}}", "b": -0.01}) == "{{b}} 0.0"
    assert fill("{{a:.1e}}", {"a": -1.1e-13}) == "−1.1e−13"
    assert literal("![x](y) $z$") == r"\!\[x\]\(y\) \$z\$"
    run = load_scene("pendulum").play()
    run.columns["=SUM(A1) (m)"] = run.t
    assert ",'=SUM(A1) (m)," in run_csv(run).decode()


@pytest.mark.parametrize("name", ["a;=2+2", "a\t@b", 'a";-1', "a, +1"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_spreadsheet_finds_a_formula_in_a_heading(name, delimiter):
    run = load_scene("pendulum").play()
    run.columns[name] = run.t
    headings = next(csv.reader(io.StringIO(run_csv(run).decode("utf-8-sig")), delimiter=delimiter))
    assert not [heading for heading in headings if heading.startswith(tuple("=+-@"))]


def test_a_table_has_the_pinned_run_beside_the_shown_one():
    ask = answers.Ask.read({"scene": "pendulum", "values": {"L": 2}, "pinned": [{"L": 3}, {"L": 0.5}]})
    first = next(csv.DictReader(io.StringIO(export.table(ask).decode("utf-8-sig"))))
    assert float(first["mass.M11 (kg·m²)"]) == pytest.approx(4)
    assert float(first["pinned.mass.M11 (kg·m²)"]) == pytest.approx(9)
    assert float(first["pinned2.mass.M11 (kg·m²)"]) == pytest.approx(0.25)
