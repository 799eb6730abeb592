"""A deck that learns from play, and gains the cards that teaching missed. Views come from real pixels."""

import base64
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.decks.deck import save_deck
from companion.decks.library import Library
from companion.store.settings import change_settings
from companion.table.commands import RefusedError
from tests.cards.boards import deck, laid_out, square
from tests.table.rig import OWNER, PLAYER, Rig
from vision.cards import Recogniser
from vision.tracking.appearance import picture_of

CARDS = {card.id: card for card in deck().cards}
BALLS, SHAFT, OTHER = "s08", "s42", "s53"


def scribbled(card_id):
    picture = deck().pictures[card_id].copy()
    side = len(picture)
    return cv2.circle(picture, (side // 4, side // 4), side // 14, (20, 20, 20), cv2.FILLED)


class Table(Rig):
    """A game whose camera reads one card at a time, with whatever the table last told it to load."""

    def __init__(self, home, without=None):
        cards = [CARDS[each] for each in ("s00", "s05", "s08", "s31", "s42", "s53") if each != without]
        pictures = {card.id: cv2.imencode(".png", deck().pictures[card.id])[1].tobytes() for card in cards}
        save_deck(home / "draft", "Taught", [replace(card, copies=9) for card in cards], pictures)
        self.library = Library(home)
        self.key = self.library.add(home / "draft")
        change_settings(home, deck=self.key)
        super().__init__(home)
        self._watched = None
        self.send("new_game", game="nobs", players=["Ann", "Bo"])
        self.show(deck().pictures[BALLS], 0)
        self.send("played_by", name="Ann")

    def read(self, picture):
        if (wanted := self.session.watchlist.deck) != self._watched:
            self._watched, self._recogniser = wanted, Recogniser(wanted.load())
        image, centres = laid_out([deck().pictures["s05"], picture])
        known = self._recogniser.read_cell(image, square(centres[0], 80))
        seen = self._recogniser.read_cell(image, square(centres[1], 80), [known])
        return replace(seen, picture=picture_of(image, seen.corners))

    def show(self, picture, column, row=0):
        self.cards[column, row] = replace(self.read(picture), cell=(column, row), since=self.now + 2)
        self.look()

    def name(self, card_id, column, row=0, rotation=0):
        self.send("correct_card", PLAYER, cell=[column, row], id=card_id, rotation=rotation)

    @property
    def learnt(self):
        return [each.id for each in self.library.references(self.key) if each.learnt]


@pytest.fixture
def open_table(tmp_path):
    tables = []
    yield lambda **how: tables.append(Table(tmp_path, **how)) or tables[-1]
    tables[-1].close()


def name_the_scribbled_shaft(table):
    table.show(scribbled(SHAFT), 1)
    assert table.pending == {(1, 0): "unsure"}
    table.name(SHAFT, 1)
    if table.pending:
        table.send("accept_foul", cell=[1, 0])


def test_an_amber_is_not_asked_twice_until_the_owner_clears_what_was_learnt(open_table):
    table = open_table()
    name_the_scribbled_shaft(table)
    again = table.read(np.rot90(scribbled(SHAFT), -1))
    assert (again.sure, again.readings[0].id, again.readings[0].rotation) == (True, SHAFT, 90)
    assert table.library.forget(table.key) == 1
    assert not table.read(scribbled(SHAFT)).sure


def test_undoing_a_named_card_takes_back_what_it_taught(open_table):
    table = open_table()
    name_the_scribbled_shaft(table)
    table.send("undo")
    assert table.learnt == []
    assert not table.read(scribbled(SHAFT)).sure


def test_correcting_a_card_that_a_learnt_picture_named_unlearns_it(open_table):
    table = open_table()
    name_the_scribbled_shaft(table)
    table.show(scribbled(SHAFT), -1)
    assert table.learnt == [SHAFT]
    table.name(OTHER, -1)
    assert SHAFT not in table.learnt


def test_a_card_named_as_something_quite_unlike_it_teaches_nothing(open_table):
    table = open_table()
    table.show(scribbled(SHAFT), 1)
    table.name("s00", 1)
    assert table.learnt == []


def test_a_wrong_learnt_picture_cannot_overrule_the_decks_own(open_table):
    table = open_table()
    seen = table.read(deck().pictures[SHAFT])
    wrong = replace(seen.readings[0], id=OTHER)
    table.library.learnt(table.key).learn_named(replace(seen, sure=False), wrong)
    table.room.deck_edition += 1
    again = table.read(deck().pictures[SHAFT])
    assert (table.learnt, again.sure, again.readings[0].id) == ([OTHER], True, SHAFT)


def test_learning_is_bounded_and_does_not_feed_on_itself(open_table):
    table = open_table()
    pictures, unsure = table.library.learnt(table.key), table.read(scribbled(SHAFT))
    barely = replace(unsure, sure=True, confidence=0.91)
    assert not pictures.learn_sure(replace(barely, readings=(replace(barely.readings[0], learnt=True),)))
    for _ in range(5):
        pictures.learn_named(unsure, unsure.readings[0])
        newest = pictures.learn_sure(barely)
    assert table.learnt == [SHAFT] * 3
    newest.write_bytes(b"damaged")
    assert table.learnt == [SHAFT] * 2


def test_a_barely_sure_card_teaches_once_it_can_no_longer_be_taken_back(open_table):
    table = open_table()
    table.cards[0, 0] = replace(table.cards[0, 0], confidence=0.91)
    for column in (1, 2):
        assert table.learnt == []
        table.show(deck().pictures[SHAFT], column)
        if table.pending:
            table.send("accept_foul", cell=[column, 0])
    assert table.learnt == [BALLS]


def test_a_card_that_teaching_missed_joins_the_deck_and_the_game(open_table):
    table, card = open_table(without=SHAFT), CARDS[SHAFT]
    pile = table.game["pile"]
    table.show(np.rot90(deck().pictures[SHAFT], -1), 1)
    (asked,) = table.game["questions"]
    assert asked["not_in_deck"]
    assert base64.b64decode(table.send("camera_picture", cell=[1, 0])["png"]).startswith(b"\x89PNG")
    described = {"cell": [1, 0], "kind": card.kind, "edges": list(card.turned(90)), "action": card.action}
    with pytest.raises(RefusedError, match="owner"):
        table.send("add_card", PLAYER, **described)
    slips = ["pink"], ["blank"] * 4, ["pink", "blank", "blank", "blank"]
    for field, wrong in (("kind", 7), *(("edges", each) for each in slips)):
        with pytest.raises(RefusedError, match=f"(?i){field}"):
            table.send("add_card", **described | {field: wrong})
    assert len(table.library.get(table.key).cards) == 5
    table.send("add_card", **described)
    if table.pending:
        table.send("accept_foul", cell=[1, 0])
    again = table.read(deck().pictures[SHAFT])
    added = table.library.get(table.key).cards[-1]
    assert again.sure
    assert (again.readings[0].id, added.meaning(again.readings[0].rotation)) == (added.id, card.meaning(0))
    table.restart()
    assert table.board == {(0, 0): BALLS, (1, 0): added.id}
    assert table.game["pile"] == pile + 1


@pytest.mark.parametrize(
    ("actor", "slip"),
    [(PLAYER, {}), (OWNER, {"id": "nothing"}), (OWNER, {"rotation": 45}), (OWNER, {"cell": [5, 5]})],
)
def test_a_refused_naming_stores_nothing_even_with_remember(open_table, actor, slip):
    table = open_table()
    table.show(scribbled(SHAFT), 1)
    before = len(table.library.references(table.key))
    naming = {"cell": [1, 0], "id": SHAFT, "rotation": 0, "remember": True}
    with pytest.raises(RefusedError):
        table.send("correct_card", actor, **naming | slip)
    assert (len(table.library.references(table.key)), table.pending) == (before, {(1, 0): "unsure"})
    table.send("correct_card", **naming)
    assert len(table.library.get(table.key).pictures[SHAFT]) == 2
