"""The drill: its questions, its words, its page and its command."""

import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from benchmarks.drills import margin_weighed_again
from spades_log.analysis.coach.clear_best import LEAST_COSTS, ClearBest
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import KEEP
from spades_log.game.bids import Bid
from spades_log.game.position import Position
from spades_log.game.rules.options import parse_options
from spades_log.game.setup import setup_for
from spades_log.practice.drill import drill
from spades_log.practice.drill_names import names_in_a_drill
from spades_log.views.html.environment import asset
from spades_log.views.html.practice_page import drill_html, question_part
from spades_log.views.sentences.coach import as_good_as_the_best, reason_for
from spades_log.web.screens import stylesheet

SEED = 1


def setup_of(seats, *rules):
    return setup_for(names_in_a_drill(seats), parse_options(rules))


@cache
def drilled(seats, *rules):
    return drill(setup_of(seats, *rules), SEED)


def kinds(decisions):
    return Counter(decision.knowledge.decision for decision in decisions)


def check_each_has_one_answer(decisions):
    assert len({decision.hand for decision in decisions}) == len(decisions)
    for decision in decisions:
        knowledge, best = decision.knowledge, decision.options[0]
        weighing = ClearBest(knowledge)
        assert not any(knowledge.position.held[1:])
        assert not weighing.are_equal(decision.choice, best.choice)
        for option in decision.options:
            cost = best.value - option.value
            is_equal = weighing.are_equal(option.choice, best.choice)
            assert cost == 0 if is_equal else cost >= LEAST_COSTS[knowledge.decision]
        assert re.match(r"(Keep|Drop|Bid|Play|Lead) [^:]+: \w", reason := reason_for(decision))
        assert not re.search(r"\b(was|had|you's|you has)\b", reason)


@pytest.mark.parametrize(("seats", "mix"), [(2, {"draw": 3, "bid": 2, "play": 5}), (4, {"bid": 3, "play": 7})])
def test_a_drill_mixes_ten_questions_with_one_answer_each(seats, mix):
    assert kinds(drilled(seats)) == mix
    check_each_has_one_answer(drilled(seats))


def test_a_seed_gives_its_own_drill_and_tells_of_its_progress():
    def asked(decisions):
        return [(each.knowledge.hand, each.knowledge.turned_up, each.options) for each in decisions]

    told = []
    assert asked(drill(setup_of(2), SEED, told.append)) == asked(drilled(2))
    assert asked(drill(setup_of(2), SEED + 1)) != asked(drilled(2))
    assert sum(told) == 10


def test_nobody_is_asked_whether_to_keep_an_ace():
    draws = [each for each in drilled(2) if each.knowledge.turned_up]
    assert not any(each.knowledge.turned_up[0] in "AK" and each.options[0].choice == KEEP for each in draws)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_the_answers_hold_on_many_more_deals(seats):
    assert all(margin_weighed_again(decision) > 0 for decision in drilled(seats))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "rules", "has_bids"),
    [
        (3, "", True),
        (4, "solo=true", True),
        (2, "dealt=true", True),
        (4, "bidding=mirror", False),
        (4, "bidding=suicide", True),
        (2, "bidding=whiz", None),
        (2, "first_hand=itself hands=1", True),
        (4, "high_trumps=BJ,LJ,2D removed=2H,2C club_lead=true nil_exchange=1 min_bid=4", True),
    ],
)
def test_every_variant_and_way_of_bidding_has_a_drill(seats, rules, has_bids):
    decisions = drilled(seats, *rules.split())
    assert len(decisions) == 10 and has_bids in (None, "bid" in kinds(decisions))
    check_each_has_one_answer(decisions)
    assert drill_html(setup_of(seats, *rules.split()), decisions).count('class="question"') == 10


@pytest.mark.slow
def test_rules_that_leave_little_to_decide_give_a_shorter_drill():
    # The bids are the spades held, and only all thirteen between two dealt hands would be played.
    rules = ("dealt=true", "bidding=mirror", "min_total=13")
    assert drilled(2, *rules) == []
    assert "no decision with one clearly best answer" in drill_html(setup_of(2, *rules), [])


def test_a_bid_among_those_thought_unlikely_can_spoil_an_answer():
    position = Position.start(setup_of(2), dealer=0).with_cards(0, [f"{rank}S" for rank in "23456789TJQKA"])
    weighing = ClearBest(Knowledge(position.with_bidding(position.bidding.with_bid(1, Bid(1))), 0))
    assert weighing.options([12, 13])[0].choice == 13
    assert weighing.options([3, 4]) is None


def test_the_part_suits_the_phones_policy_and_stylesheet():
    parts = "".join(question_part(decision, "again") for decision in drilled(2))
    assert not re.search(r"<script|<style| style=", parts)
    rules = re.sub(r"/\*.*?\*/", "", own := asset("question.css"))
    selectors = re.sub(r"\([^{]*?\)+", "", " ".join(re.findall(r"([^{}]+)\{", rules.replace("}", "},"))))
    assert all(selector.strip().startswith(".question") for selector in selectors.split(",") if selector.strip())
    classes = {name for names in re.findall(r'class="([^"]*)"', parts) for name in names.split()}
    assert classes & set(re.findall(r"\.([a-z][\w-]*)", stylesheet().replace(own, ""))) == {"card", "red"}


def test_the_pages_need_no_numpy_until_a_drill_is_made():
    probe = "import sys, spades_log.views.html.practice_page; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_the_page_hides_each_answer_moves_nothing_and_counts_first_taps(browser, seats):
    Path("drill.html").write_text(drill_html(setup_of(seats), drilled(seats)), "utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto(Path("drill.html").absolute().as_uri())
    for number, decision in enumerate(drilled(seats), 1):
        section = page.locator(f"#question{number}")
        onward, right, wrong = (section.locator(each).first for each in (".onward", ".q-best", ".q-worse"))
        places = [each.bounding_box() for each in (onward, right, wrong)]
        assert not re.search("is best|costs", section.inner_text()) and reason_for(decision) not in section.inner_text()
        if number == 1:
            section.get_by_text("Show me").click()
        elif number <= 4:
            wrong.click()
            assert "costs" in section.inner_text()
        assert (reason_for(decision) in section.inner_text()) == (number <= 4)
        right.click()
        assert "is best" in section.inner_text() and "costs" not in section.inner_text()
        assert [each.bounding_box() for each in (onward, right, wrong)] == places
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        onward.click()
    # The count is drawn by the style, so only a snapshot of the layout has it.
    drawn = page.context.new_cdp_session(page).send("DOMSnapshot.captureSnapshot", {"computedStyles": []})
    texts = [drawn["strings"][index] for index in drawn["documents"][0]["layout"]["text"] if index >= 0]
    assert "6 of 10 right" in "".join(texts) and "".join(texts).count("✗") == 3
    assert page.get_by_role("link", name="Ten more").get_attribute("href") == f"drill?seats={seats}"


def test_the_command_asks_again_after_a_slip_and_keeps_the_count(cli):
    first, *others = drilled(2)
    answers = [first.choice, *(as_good_as_the_best(each.options)[-1] for each in others)]
    typed = "".join(f"what\n99\nbj\n{str(answer).lower()}\n" for answer in answers)
    text = cli("drill", "--seed", SEED, stdin=typed).out
    assert (text.count("No: "), text.count("Right: ")) == (1, 9) and text.endswith("9 of 10 right.\n")
    assert all(reason_for(decision) in text for decision in drilled(2))
    assert all(help in text for help in ("Type k to keep", "You may bid 1 to 13 or nil", "You don't hold the BJ"))


@pytest.mark.parametrize("ending", ["quit\n", ""])
def test_the_command_may_be_left_early(cli, ending):
    text = cli("drill", "--seed", SEED, stdin=f"{drilled(2)[0].options[0].choice}\n{ending}").out
    assert text.endswith("1 of 1 right.\n") and "3 of 10" not in text


def test_a_saved_page_links_to_nothing_outside_itself(cli):
    cli("drill", "--seed", SEED, "--html", "drill.html")
    links = re.findall(r'<a [^>]*href="([^"]*)"', Path("drill.html").read_text("utf-8"))
    assert links and all(link.startswith("#") for link in links)
    cli("drill", "--html", "drill.html")
    assert "two, three or four" in cli("drill", "--seats", 5, status=2).err
