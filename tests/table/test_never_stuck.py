"""Whatever happens to the cards and whatever is tapped, the table goes on and can be put right."""

import random
from contextlib import suppress

import pytest

from companion.rules.nobs.cards import ROTATIONS
from companion.table.commands import RefusedError
from tests.rules.cards import DECK
from tests.table.rig import OWNER
from tests.table.test_turns import place_at
from vision.sightings import PileVisit


def meddle(rig, chance):
    game = rig.session.host.game
    card = chance.choice(DECK)
    plays = game.legal_plays(card)
    anywhere = (chance.randint(-3, 5), chance.randint(-3, 3)), chance.choice(ROTATIONS)
    cell, rotation = (plays[0].cell, plays[0].rotation) if plays and chance.random() < 0.9 else anywhere
    named = {"id": card.id, "cell": list(cell), "rotation": rotation}
    choices = [choice for question in rig.game["questions"] for choice in question["choices"]]
    choice = chance.choice(choices or [{"command": "cannot_play", "arguments": {}}])
    lying, name = list(rig.cards), chance.choice(game.players or ["Ann"])
    arm, other = place_at(chance.choice([0, 120, 240, 300])), chance.choice(["Di", "Ed", "Ann"])
    deeds = [
        *[lambda: rig.step(PileVisit(rig.now, arm, chance.random()))] * 2,
        lambda: rig.send(
            chance.choice(["add_player", "remove_player", "rename_player", "played_by", "not_played_by"]),
            name=chance.choice([name, other]),
            to=other,
            first=chance.random() < 0.5,
        ),
        *[
            lambda: rig.lay(
                card.id, *cell, rotation, chance.random() < 0.9, chance.random() < 0.05, laid_from=arm
            )
        ]
        * 8,
        *[lambda: rig.send(choice["command"], **choice["arguments"])] * 3,
        lambda: rig.put(card.id, *cell, rotation),
        lambda: rig.lift(*lying[-1:]),
        lambda: rig.lift(*lying[-1:]),
        lambda: rig.lift(
            *chance.sample(lying, chance.randint(0, len(lying)) if chance.random() < 0.2 else 0)
        ),
        lambda: rig.send("place", **named),
        lambda: rig.send("correct_card", **{**named, "cell": list(chance.choice(lying or [cell]))}),
        lambda: rig.send(chance.choice(["undo", "undo", "redo", "missed_draw", "cannot_play", "blue_balls"])),
        lambda: rig.send("set_hand", name=name, size=chance.choice([0, 1, 1, 2, 6, 70])),
        lambda: rig.send("pause", paused=chance.random() < 0.2),
        lambda: rig.restart() if chance.random() < 0.2 else rig.wait(2),
    ]
    with suppress(RefusedError):
        chance.choice(deeds)()


@pytest.mark.parametrize("seed", range(6))
def test_meddling(idle, seed):
    chance = random.Random(seed)
    players = ["Ann", "Bo", "Cy"] if seed % 4 else []
    options = {"blue-balls": seed % 3 == 1, "penalty-card": seed % 2 == 1, "count-players": seed % 8 == 4}
    for _ in range(150):
        if not idle.game or idle.game["winners"]:
            idle.send("new_game", game="nobs", players=players, options=options)
        meddle(idle, chance)
        if idle.game and players:
            assert sum(idle.hands) + idle.game["pile"] + len(idle.board) == 74
    for game in idle.history.page(OWNER)["games"]:
        assert idle.history.replay(OWNER, game["id"])["steps"]
    if idle.game and not idle.game["winners"]:
        idle.send("pause", paused=False)
        idle.look()
        with suppress(RefusedError):
            idle.send("take_table")
        assert not idle.game or idle.game["disputed"] == []
