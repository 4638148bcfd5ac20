"""A class's polls are kept, and only the presenter steers them."""

import time

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from pages.server import polls, vote
from pages.server.polls import Polls


@pytest.fixture
def asked(tmp_path):
    kept = Polls(tmp_path / "votes")
    kept.open("top", "Over the top?", ["No", "Yes"])
    return kept


def cast(kept, device, choice):
    kept.cast(kept.seen_by("")["name"], device, choice)


def wait(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


def test_a_vote_goes_on_after_a_restart(asked, tmp_path):
    cast(asked, "a", 1)
    cast(asked, "b", 1)
    restarted = Polls(tmp_path / "votes")
    assert restarted.seen_by("a")["mine"] == 1
    cast(restarted, "a", 0)
    cast(restarted, "c", 0)
    assert list(restarted.tallies()) == [(1, "Over the top?", "No", 2), (1, "Over the top?", "Yes", 1)]


def test_a_late_vote_or_order_does_not_reach_the_next_poll(asked):
    first = asked.seen_by("")["name"]
    asked.open("other", "Over the top?", ["Yes", "No"])
    asked.cast(first, "a", 0)
    asked.move("close", "top")
    assert (asked.seen_by("")["count"], asked.seen_by("")["state"]) == (0, "open")


@pytest.mark.parametrize(("away", "count"), [(5, 1), (polls.RETURN_WITHIN + 5, 0)])
def test_a_poll_that_was_left_opens_again_only_for_a_quick_return(asked, monkeypatch, away, count):
    asked.move("leave", "top")
    cast(asked, "a", 0)
    wait(monkeypatch, away)
    asked.move("return", "top")
    cast(asked, "b", 0)
    assert asked.seen_by("")["count"] == count


def test_the_next_class_does_not_see_this_ones_votes(asked, monkeypatch):
    asked.move("reveal", "top")
    wait(monkeypatch, polls.ON_SHOW + 1)
    assert asked.seen_by("") is None and len(asked) == 1


def test_the_oldest_poll_is_forgotten(asked, monkeypatch):
    monkeypatch.setattr(polls, "MAX_POLLS", 2)
    for question in "bc":
        asked.open(question, question, ["Yes"])
    assert list(asked.tallies()) == [(2, "b", "Yes", 0), (3, "c", "Yes", 0)]


def request(host="localhost:8501", client="127.0.0.1", version="1.1", **headers):
    named = [(name.replace("_", "-").encode(), value.encode()) for name, value in {"host": host, **headers}.items()]
    ends = {"client": (client, 50000), "server": ("127.0.0.1", 8501)}
    return Request({"type": "http", "scheme": "http", "path": "/", "http_version": version, "headers": named} | ends)


@pytest.mark.parametrize(
    "stranger",
    [
        {"client": "192.168.1.9"},
        {"host": "localhost"},
        {"version": "1.0"},
        {"x_forwarded_for": "192.168.1.9"},
        {"forwarded": "for=192.168.1.9"},
        {"origin": "http://other.invalid"},
    ],
    ids=str,
)
def test_only_this_computers_own_browser_presents(stranger):
    vote._require_presenter(request(origin="http://localhost:8501"))
    with pytest.raises(HTTPException):
        vote._require_presenter(request(**stranger))


def test_a_poll_with_no_choices_takes_numbers_and_shows_the_commonest(asked):
    asked.open("period", "How long? (s)", [])
    for device, number in enumerate([2, 2.006, 1.98, 4, 4.04, -1, -1, 0.5, 0.5, 7, 300]):
        cast(asked, str(device), number)
    for wrong in (float("nan"), 1e300, 10**30, "2", True, None):
        with pytest.raises(ValueError):
            cast(asked, "x", wrong)
    asked.move("reveal", "period")
    seen = asked.seen_by("1")
    assert (seen["choices"], seen["tally"]) == (["≈ -1", "≈ 0.5", "≈ 2", "≈ 4", "…"], [2, 2, 3, 2, 2])
    assert seen["mine"] == 2.006 and (2, "How long? (s)", "2.006", 1) in list(asked.tallies())
