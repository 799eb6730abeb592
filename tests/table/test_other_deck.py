"""Cards of another deck: one question, apart from those about single cards."""

import json
from dataclasses import replace

import cv2
import pytest

from companion.cli import main
from companion.decks.deck import save_deck
from companion.decks.library import Library
from companion.table.commands import RefusedError
from hardware.signals import Light, Press
from tests.table.rig import CHILD, EVERYWHERE, PLAYER
from tests.teaching.photos import FEW, deck
from vision.observer import Observer
from vision.sightings import View


def store_bought_deck(home, style="cartoon", name="Attic box"):
    cards = [replace(card, copies=3) for card in deck(style).cards if card.id in FEW]
    pictures = {card.id: cv2.imencode(".png", deck(style).pictures[card.id])[1].tobytes() for card in cards}
    save_deck(home / name, name, cards, pictures)
    return Library(home).add(home / name)


def strange_view(cards=(), **more):
    pictures = (
        cv2.resize(deck().pictures[card], (64, 64), interpolation=cv2.INTER_AREA) for card in FEW[2:5]
    )
    strangers = tuple(cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) for picture in pictures)
    return View(dict(cards), in_picture=EVERYWHERE, other_deck=True, strangers=strangers, **more)


def asked_of_deck(reports):
    return [report["text"] for report in reports if report.get("about") == "deck"]


@pytest.fixture
def table(rig):
    rig.send("change_settings", deck="builtin")
    rig.send("new_game", game="nobs", players=["Ann", "Bo"], options={"blue-balls": True})
    return rig


def test_a_stored_deck_is_named_once_and_a_press_switches_to_it(table):
    key = store_bought_deck(table.home)
    for _ in range(3):
        table.wait(2)
        table.step(strange_view())
    assert asked_of_deck(table.reports) == ["These cards are of another deck: Attic box."]
    assert (table.light, table.view["announcements"][-1]["text"][-13:]) == (Light.UNSURE, "Switch to it?")
    assert "Attic" not in str(table.view_of(CHILD))
    with pytest.raises(RefusedError):
        table.send("switch_deck", CHILD)

    table.step(strange_view(deck="builtin"))
    table.step(Press.ROLL)
    assert (table.view["settings"]["deck"], table.view["other_deck"]) == (key, None)
    assert (table.session.host.game.players, table.game["options"]["blue-balls"]) == (("Ann", "Bo"), True)
    assert set(table.session.host.record.equipment["cards"]) == set(FEW)


def test_an_unknown_deck_is_offered_for_teaching_and_its_cards_are_not_asked_about(table):
    store_bought_deck(table.home, "neon")
    (table.home / "decks" / store_bought_deck(table.home, name="Damaged") / "deck.toml").write_text("=")
    table.wait(5)
    for column in range(3):
        table.put("c01", column, sure=False, not_in_deck=True)
    table.step(strange_view(table.cards))
    table.wait(5)
    assert (table.view["other_deck"]["teach"], table.questions, table.pending) == (True, [], {})
    with pytest.raises(RefusedError, match="no stored deck"):
        table.send("switch_deck")
    table.send("keep_deck", PLAYER)
    table.step(strange_view(table.cards))
    assert (table.view["other_deck"], len(asked_of_deck(table.reports))) == (None, 1)


def test_one_unknown_card_is_no_question_about_the_deck(table):
    table.lay("c01", 0)
    table.lay("c16", 0, -1, sure=False, not_in_deck=True)
    table.wait(5)
    assert (bool(table.questions), table.view["other_deck"]) == (True, None)


def test_no_button_throws_a_game_away_and_the_question_goes_with_the_cards(table):
    store_bought_deck(table.home)
    table.lay("c01", 0)
    table.step(strange_view(table.cards))
    table.wait(2)
    table.step(Press.ROLL)
    assert (table.view["other_deck"]["choices"][0]["label"], table.board) == (
        "Start again with it",
        {(0, 0): "c01"},
    )
    table.look()
    assert table.view["other_deck"] is None


def test_play_goes_on_while_the_stored_decks_are_tried(table):
    searches = []
    table.engine.other_deck.run_search = searches.append
    table.step(strange_view())
    table.send("cannot_play")
    assert (len(searches), table.view["other_deck"]) == (1, None)
    searches[0]()
    table.step(None)
    assert table.view["other_deck"]["id"] == "deck"


@pytest.mark.parametrize("options", [[], ["--players", "Ann,Bo"]])
def test_watch_asks_too(home, tmp_path, monkeypatch, capsys, options):
    store_bought_deck(home)
    cv2.imwrite(str(tmp_path / "table.png"), deck().pictures["s00"])
    monkeypatch.setattr(Observer, "observe", lambda *_: [strange_view()])
    assert main(["watch", str(tmp_path / "table.png"), "--json", *options]) == 0
    events = map(json.loads, capsys.readouterr().out.splitlines())
    assert asked_of_deck(events) == ["These cards are of another deck: Attic box."]
