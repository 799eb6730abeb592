from collections import Counter

import numpy as np
from PIL import Image, ImageColor

from companion.decks.checking import TOO_ALIKE, closest_pairs
from companion.decks.deck import load_deck
from companion.decks.palette import INKS
from companion.decks.references import references_of
from companion.decks.tally import edge_problem, tally_warnings
from companion.rules.nobs.cards import Edge, Kind
from companion.rules.nobs.game import Ending
from companion.rules.nobs.house_rules import HouseRules
from companion.simulator.players import play_game
from devtools.art.card_list import CARDS
from devtools.art.pictures import draw_back, draw_card

DECK = load_deck(None)
REDRAW = "run `python -m devtools.art`"


def test_the_folder_holds_the_card_list_and_nothing_else():
    assert DECK.cards == CARDS, REDRAW
    expected = {"deck.toml", "back.png", *(f"{card.id}.png" for card in CARDS)}
    assert {path.name for path in DECK.folder.iterdir()} == expected


def test_the_pictures_are_what_the_code_draws():
    drawn = {DECK.back: draw_back(128), **{DECK.picture(card.id): draw_card(card, 128) for card in CARDS}}
    for path, picture in drawn.items():
        with Image.open(path) as stored:
            difference = np.asarray(stored.convert("RGB").reduce(32), int) - np.asarray(picture.reduce(8))
        assert np.abs(difference).max() < 40, f"{path.name}: {REDRAW}"


def test_it_has_the_rulebooks_counts_and_numbered_cards():
    assert Counter(card.kind for card in CARDS) == {"balls": 16, "shaft": 46, "head": 11, "asshole": 1}
    assert [*tally_warnings(CARDS), *filter(None, map(edge_problem, CARDS))] == []
    wild = {card.id: (card.name, card.kind) for card in CARDS if Edge.WILD in card.edges}
    assert wild == {
        "c29": ("Wild Head", Kind.HEAD),
        "c30": ("Wild Shaft", Kind.SHAFT),
        "c31": ("Wild Balls", Kind.BALLS),
        "c61": ("The Four Skin", Kind.HEAD),
    }


def test_each_edge_shows_the_ink_that_the_card_list_gives_it():
    inks = {edge: ImageColor.getrgb(ink) for edge, ink in INKS.items()} | {Edge.BLANK: (255, 255, 255)}
    for card in CARDS:
        with Image.open(DECK.picture(card.id)) as stored:
            pixels = np.asarray(stored.convert("RGB"), int)
        for side, edge in enumerate(card.edges):
            samples = np.rot90(pixels, side)[4, [190, 234, 278, 322]]
            seen = {min(inks, key=lambda name: np.abs(sample - inks[name]).sum()) for sample in samples}
            stripes = {Edge.PINK, Edge.GREEN, Edge.ORANGE, Edge.CYAN}
            assert seen == (stripes if edge is Edge.WILD else {edge}), (card.id, side)


def test_cards_that_differ_in_meaning_look_clearly_different():
    assert closest_pairs(references_of(DECK))[0].difference > 2.5 * TOO_ALIKE


def test_simulated_games_often_end_with_someone_going_out():
    rules = HouseRules(play_out_the_pile=True)
    games = [[turn.after for turn in play_game(CARDS, 4, seed, rules)] for seed in range(20)]
    assert sum(game[-1].ending is Ending.WENT_OUT for game in games) >= 7
    assert 2 * sum(len(game[-1].board.cards) for game in games) > sum(
        map(len, games)
    )  # most turns lay a card
