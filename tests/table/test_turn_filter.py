"""The turn filter on made-up clues: its probabilities, and that it depends on nothing but the clues."""

import random
from functools import cache

import pytest

from companion.bench.play import games_from
from companion.bench.play_answers import deal
from companion.bench.play_clues import MadeUpVision
from companion.bench.play_score import Score
from companion.decks.deck import load_deck
from companion.games.nobs.clues import Clue, Effect
from companion.games.nobs.hypotheses import openings
from companion.games.nobs.turn_filter import Belief
from companion.games.nobs.turn_rates import Rates
from companion.rules.nobs.turns import Turns
from devtools.fit_turns import improve
from tests.table.rig import Rig
from vision.sightings import Pile, View

TWO_SEATS = Belief.of(openings([(Turns.dealt(2, 74), 1)], []))


def after_cards(*angles, watched=False):
    belief = TWO_SEATS
    for at, angle in enumerate(angles):
        belief = belief.after(Clue(9 * at, angle, effects=(Effect(),), watched=watched))
    return belief


def test_whole_rounds_of_unseen_draws_add_up():
    def chance_of_none(cards, watched):
        belief = after_cards(*[0, 180] * (cards // 2), watched=watched)
        return belief.chance(lambda each: each.turns.hands == (6 - cards // 2,) * 2)

    assert chance_of_none(8, watched=False) < chance_of_none(4, watched=False) < 0.95
    assert chance_of_none(8, watched=True) > 0.95


def test_a_small_hand_is_likelier_to_have_passed_unseen():
    def chance_of_a_round(hand):
        belief = Belief.of(openings([(Turns((hand, hand), 40, (0, 1)), 1)], []))
        for at in range(2):
            belief = belief.after(Clue(9 * at, 180 * at, effects=(Effect(),)))
        return belief.chance(lambda each: each.turns.pile < 40)

    assert chance_of_a_round(3) > 3 * chance_of_a_round(6)


def test_what_is_pruned_is_not_forgotten():
    clue, belief = Clue(99, effects=(Effect(),)), after_cards(0, 180)
    assert belief.after(clue, most=2).kept < belief.after(clue).kept < 1


@pytest.mark.parametrize("pile", [True, False])
def test_counts_held_at_95_in_100_are_right_that_often(pile):
    score = Score()
    for players in games_from(range(6), pixels=False, pile=pile):
        score.add(players.play())
    held, right = (score.counts[f"{it} at 0.95"] + score.counts[f"{it} at 0.99"] for it in ("held", "right"))
    assert (right >= 0.95 * held > 30, score.counts["wrong winners"]) == (True, 0)


def test_fitting_moves_a_rate_towards_the_recordings():
    no_passes = [Clue(9 * n, 180 * n, effects=(Effect(),)) for n in range(8)]
    *_, (rates, _) = improve([(TWO_SEATS, no_passes)], Rates(), 1)
    assert rates.misfit < Rates().misfit


@cache
def evening(seed):
    turns = deal(load_deck(None).cards, seed)[:30]
    vision = MadeUpVision(turns, seed, seed)
    events = [(vision.time, event) for event in vision.start()]
    events += [(vision.time, event) for turn in turns for event in vision.watch(turn)]
    return turns[0].before.players, events


def course(home, seed, interrupt):
    """What the table shows after each event of a game in which people also press and correct."""
    (players, events), rig, shown = evening(seed), Rig(home), []
    chance, latest = random.Random(seed), {}
    options = {"count-players": not seed % 3}
    rig.send("new_game", game="nobs", players=list(players) if seed % 3 else [], options=options)
    for number, (rig.now, event) in enumerate(events):
        rig.step(event)
        latest[type(event)] = event
        if rig.game["next"] and chance.random() < 0.1:
            rig.send("set_hand", name=rig.game["next"], by=0) if number % 2 else rig.send("cannot_play")
        interrupt(rig, [latest[kind] for kind in (View, Pile) if kind in latest])
        while rig.session.host.turns.behind:
            rig.step(None)
        shown.append([rig.game[key] for key in ("players", "next", "board", "pending", "seats", "moves")])
    rig.close()
    return shown, [report for report in rig.reports if report["event"] in ("drew", "placed")]


def undo_and_redo(rig, _):
    steps = min(rig.session.host.match.depth, 1 + len(rig.board) % 3)
    for command in ["undo"] * steps + ["redo"] * steps:
        rig.send(command)


def restart(rig, seen):
    if len(rig.board) % 4 == 1:
        rig.restart()
        for event in seen:
            rig.step(event)


@pytest.mark.parametrize("seed", range(3))
def test_undo_then_redo_or_a_restart_changes_nothing_that_follows(tmp_path, seed):
    plain = course(tmp_path / "plain", seed, lambda rig, seen: None)
    for interrupt in (undo_and_redo, restart):
        assert course(tmp_path / interrupt.__name__, seed, interrupt) == plain
