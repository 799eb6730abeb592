"""The benchmark of whole games counts what goes wrong, and nothing else."""

from collections import Counter
from dataclasses import replace

import pytest
from click.testing import CliRunner

from companion.bench import play
from companion.bench.play_clues import ClueGame
from companion.bench.play_games import SimulatedGame
from companion.bench.play_score import Score
from companion.rules.nobs.house_rules import HouseRules
from companion.simulator.players import play_game
from companion.simulator.rehearsal import Rehearsal
from hardware.signals import Cue
from tests.field.tables import conditions, deck
from tests.web.party import short_game

SIX_CARDS = 23  # the seed of a game in which nobody draws, and a stalemate is called


def score_of(table=None, **pictures):
    printed = replace(deck(), pictures=deck().pictures | pictures)
    table = table or Rehearsal(deck(), size=(64, 64))
    turns = list(play_game(printed.cards, 2, SIX_CARDS, HouseRules()))
    game = SimulatedGame(printed.pictures, table, conditions(card_pixels=56), turns, SIX_CARDS)
    game.mishap_share = 0
    return game.play()


class Muddled(Rehearsal):
    """A table that sees nothing, buzzes once, and complains of a sound lamp once."""

    def step(self):
        moment = super().step()
        events = {5: [{"event": "blind", "why": "flicker"}], 6: [{"event": "clear"}]}.get(self._frames, [])
        return replace(moment, events=events, cues=[Cue.FOUL] * (self._frames == 7))

    def look(self, image):
        return super().look(image[:64, :64] * 0)


def test_a_game_that_is_followed_has_no_faults():
    score = score_of()
    assert score.faults == []
    assert score.counts["right"] == score.counts["placements"] == len(score.latencies) >= 6
    assert score.counts["turns right"] == score.counts["turns"] == 6
    assert score.counts["tap: ending"] == 2


def test_a_card_that_shows_the_wrong_picture_is_a_false_foul_that_one_tap_mends():
    counts = score_of(balls=deck().pictures["head"]).counts
    assert (counts["false foul"], counts["tap: card"], counts["given up"]) == (1, 1, 0)


def test_silence_a_wrong_buzz_and_a_needless_warning_are_each_counted():
    counts = score_of(Muddled(deck(), size=(64, 64))).counts
    assert [counts[name] for name in ("silent", "wrong buzzes", "needless warnings", "given up")] == [1] * 4
    assert counts["turns right"] == 0


@pytest.fixture
def saved(tmp_path):
    for name, right in (("a", 10), ("b", 9)):
        counts = Counter(
            {"games": 1, "rematches": 1, "turns": 10, "turns right": right, "taps in rematches": right - 9}
        )
        Score(counts, [0.2], [f"game {name}"]).save(tmp_path / name)
    return [str(tmp_path / name) for name in "ab"]


def test_saved_scores_add_up(saved):
    output = CliRunner().invoke(play.main, ["--faults", *saved]).output
    for expected in ("game a\ngame b\n", "games 2", "right player: 95.00%", "0.50 in rematches"):
        assert expected in output


def test_a_file_that_is_no_score_is_named(saved):
    result = CliRunner().invoke(play.main, [*saved, __file__])
    assert (result.exit_code, f"{__file__}: this is not a score" in result.output) == (1, True)


@pytest.mark.parametrize("comings", [False, True])
def test_honest_players_reach_the_true_result_and_a_rematch_asks_less(comings):
    total = Score()
    for players in play.games_from([2, 3], pixels=False, comings=comings):
        total.add(players.play())
    assert (total.counts["wrong winners"], total.counts["given up"], total.counts["refused"]) == (0, 0, 0)
    assert total.counts["tap: seats"] == 1 + comings


def test_a_wrong_winner_is_counted():
    class Careless(ClueGame):
        def _answer_to(self, question):
            wrong = "played_by", {"name": self._record.seated[self._played[0].before.turn - 1], "first": True}
            return wrong if question["id"] == "seats" else None

        def _finish(self):
            self._tap("confirm_result", {}, "ending")

    assert Careless(short_game(), 0).play().counts["wrong winners"] == 1
