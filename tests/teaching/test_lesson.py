import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.decks.deck import load_deck, save_deck
from companion.decks.library import Library
from companion.errors import BadInputError
from companion.rules.nobs.cards import Action, Edge, Kind
from companion.simulator.conditions import CONDITIONS
from companion.simulator.things import card_back
from companion.workshop import tasks
from companion.workshop.teaching import review
from companion.workshop.teaching.copies import PictureIndex
from companion.workshop.teaching.learning import PhotoLearner
from companion.workshop.teaching.lesson import Cutout, Design, Lesson, Proposal
from companion.workshop.teaching.store import LessonStore
from tests.teaching.laying_out import lay_out
from tests.teaching.photos import (
    FEW,
    OTHERS,
    SIZE,
    deck,
    families,
    in_rows,
    jpeg,
    laid_out,
    tile,
    true_families,
)
from vision.pictures import read_picture

ORANGE, GREY = (30, 130, 240), (150, 150, 150)


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    PhotoLearner(LessonStore(folder)).add_batch(laid_out().photo, "some/folder/first.jpg")
    return folder


@pytest.fixture
def folder(taught, tmp_path):
    return shutil.copytree(taught, tmp_path / "lesson")


@pytest.fixture
def store(folder):
    return LessonStore(folder)


@pytest.fixture
def lesson(taught):
    return LessonStore(taught).load()


def test_a_batch_gives_every_cards_kind_and_edges(lesson):
    assert families(lesson.cards) == true_families(FEW)
    assert [batch.name for batch in lesson.batches] == ["first.jpg"]


def test_identical_cards_are_copies_and_can_be_separated(store):
    PhotoLearner(store).add_batch(laid_out(("s30", "s10", "s30")).photo, "more.jpg")
    lesson = store.load()
    assert [card.copies for card in lesson.cards] == [1, 1, 1, 1, 3, 1, 1, 1, 1]
    assert not list(lesson.batch_warnings(lesson.batches[1]))
    apart = review.separate(lesson, "c05")
    assert families(apart.cards) == families(lesson.cards)
    assert len({card.id for card in apart.cards}) == 11


def test_a_batch_shown_twice_is_named_and_dropping_either_keeps_the_corrections(store):
    store.save(review.correct(store.load(), ["c05"], {"action": "skip"}))
    PhotoLearner(store).add_batch(laid_out(FEW[::-1], "tilted", seed=1).photo, "again.jpg")
    lesson = store.load()
    assert lesson.size == 16
    assert "same cards as batch 1" in next(lesson.batch_warnings(lesson.batches[1]))
    for number in (1, 2):
        left = lesson.without_batch(number)
        assert (left.size, left.cards[4].action) == (8, Action.SKIP)
        assert not list(left.batch_warnings(left.batches[0]))


def lesson_of(*batches):
    """A batch is a string with a letter for each card. A capital's picture has a flaw."""
    lesson, cutouts = Lesson(), {}
    for number, batch in enumerate(batches, 1):
        lesson = lesson.with_batch(batch)
        for place, letter in enumerate(batch):
            cutout = Cutout(number, f"{number}-{place}", "blurred" if letter.isupper() else None)
            cutouts.setdefault(letter.lower(), []).append(cutout)
    return replace(lesson, designs=tuple(Design(*each, Proposal(), name="Mine") for each in cutouts.items()))


@pytest.mark.parametrize(
    ("batches", "cards", "kept"),
    [
        (("abcde", "abcdefgh"), "abcdefgh", 2),
        (("abcdefgh", "abcde"), "abcdefgh", 1),
        (("abcdefgx", "abcdefgy"), "abcdefgxy", 1),
        (("aabc", "aaaaabc"), "aaaaabc", 2),
        (("aabcdefg", "abcdefghi"), "aabcdefghi", 2),
        (("ABCd", "abcd"), "abcd", 2),
    ],
)
def test_dropping_a_repeat_counts_each_card_once_and_loses_none(batches, cards, kept):
    lesson = lesson_of(*batches)
    left = lesson.without_repeat(lesson.batches[1])
    assert "".join(card.id * card.copies for card in left.cards) == cards
    assert {card.name for card in left.cards} == {"Mine"}
    assert [batch.number for batch in left.batches] == [kept]
    assert left.without_repeat(left.batches[0]) == left


def actions(store):
    return {card.id: card.action for card in store.load().cards if card.action}


def test_an_action_is_taught_by_showing_only_its_cards(store, lesson):
    show = PhotoLearner(store).learn_action
    skips = laid_out(("s31", "s30"), "tilted", seed=2).photo
    assert show(Action.SKIP, skips, "skips.jpg") == {"cards": 2, "warning": None}
    assert actions(store) == {"c05": "skip", "c06": "skip"}
    assert (store.load().size, review.doubts(store.load())) == (8, review.doubts(lesson))
    with pytest.raises(BadInputError, match="whose action is skip"):  # they were left on the table
        show(Action.REVERSE, skips, "skips.jpg")
    with pytest.raises(BadInputError, match="shows 16 cards"):
        show(Action.REVERSE, in_rows([tile(ORANGE)] * 16, GREY), "batch.jpg")
    found, warning = show(Action.ALL_DRAW, laid_out(("s70", "s32")).photo, "8.jpg").values()
    assert (found, warning[:21]) == (1, "Only 1 of the 2 cards")
    assert actions(store) == {"c05": "skip", "c06": "skip", "c07": "all-draw"}
    assert store.load().cards[6].kind is Kind.BALLS


def test_an_action_is_doubted_until_all_the_copies_that_get_it_were_shown(store):
    store.save(review.correct(store.load(), ["c05"], {"copies": 2, "checked": True}))
    for shown, doubted in ((("s30",), True), (("s30", "s30"), False)):
        PhotoLearner(store).learn_action(Action.SKIP, laid_out(shown).photo, "skips.jpg")
        assert any("action skip?" in doubt for doubt in review.doubts(store.load())["c05"]) == doubted


def test_a_retake_keeps_the_way_up_and_the_corrections(store, folder):
    before = review.correct(store.load(), ["c05"], {"name": "Twisty"})
    store.save(before)
    PhotoLearner(store).retake("c05", laid_out(("s70", "s30"), seed=3).photo, "closer.jpg")
    after = store.load()
    assert after.cards == before.cards
    assert after.designs[4].best_cutout.picture != before.designs[4].best_cutout.picture
    assert {path.name for path in folder.glob("pictures/*")} == after.pictures


def test_the_back_is_saved_with_the_deck_and_never_taught_as_a_card(store, tmp_path):
    pictures = deck().pictures | {"back": card_back()}
    photo = lay_out(pictures, ["s30", "back"], CONDITIONS["plain"], 0, SIZE).photo
    assert PhotoLearner(store).learn_back(photo, "back.jpg") == {"warning": None}
    PhotoLearner(store).add_batch(
        lay_out(pictures, [*OTHERS, "back"], CONDITIONS["plain"], 0, SIZE).photo, "2.jpg"
    )
    store.write_deck(tmp_path / "deck")
    saved = load_deck(tmp_path / "deck")
    assert families(saved.cards) == true_families(FEW + OTHERS)
    assert saved.back.is_file()


def test_a_patterned_back_is_cut_out_whole_from_close_up(tmp_path):
    store = LessonStore(tmp_path)
    photo = lay_out({"back": card_back()}, ["back"], CONDITIONS["plain"], 0, SIZE).photo
    assert PhotoLearner(store).learn_back(photo, "back.jpg") == {"warning": None}
    assert PictureIndex([card_back()]).match(read_picture(store.picture(store.load().back)))


def test_a_face_is_refused_as_the_back(store):
    with pytest.raises(BadInputError, match="turn one over"):
        PhotoLearner(store).learn_back(laid_out(("s30",)).photo, "back.jpg")


def test_a_card_that_lay_face_down_in_a_batch_can_become_the_back(store):
    pictures = deck().pictures | {"back": card_back()}
    batch, alone = (
        lay_out(pictures, ids, CONDITIONS["plain"], 0, SIZE) for ids in (["s32", "back"], ["back"])
    )
    PhotoLearner(store).add_batch(batch.photo, "2.jpg")
    with pytest.raises(BadInputError, match="if c10 lay face down") as refusal:
        PhotoLearner(store).learn_back(alone.photo, "back.jpg")
    lesson = review.take_as_back(store.load(), refusal.value.details["card"])
    assert families(lesson.cards) == true_families((*FEW, "s32"))
    assert lesson.back == store.load().designs[9].best_cutout.picture


def test_a_retake_of_another_card_is_refused_and_of_an_unknown_one_doubted(store, lesson):
    with pytest.raises(BadInputError, match="shows card c07, not c05"):
        PhotoLearner(store).retake("c05", laid_out(("s70",)).photo, "other.jpg")
    assert store.load() == lesson
    warning = PhotoLearner(store).retake("c05", in_rows([tile(ORANGE)], GREY), "odd.jpg")["warning"]
    assert "unlike the old one" in warning
    assert warning in review.doubts(store.load())["c05"]


@pytest.mark.parametrize(("ids", "doubt"), [(("s32",), "a connector"), (OTHERS, "several different")])
def test_an_untaught_face_is_doubted_as_the_back(store, ids, doubt):
    assert doubt in PhotoLearner(store).learn_back(laid_out(ids).photo, "back.jpg")["warning"]
    assert doubt in store.load().back_doubt


def test_dark_tiles_sorted_by_colour_give_a_design_a_colour_whatever_their_sheen(tmp_path):
    store = LessonStore(tmp_path)
    for ink in (ORANGE, (30, 215, 240), (190, 170, 240), (170, 70, 130)):
        sheen = (tile(ink) * 0.85 + 35).astype(np.uint8)
        shifted = np.roll(tile(ink), 4, axis=0)
        PhotoLearner(store).add_batch(in_rows([tile(ink), sheen, shifted], GREY), "tiles.jpg")
    assert [card.copies for card in store.load().cards] == [3] * 4


def test_a_false_outline_is_removed_and_a_missed_card_added(store, lesson):
    spot = tuple(np.mean(lesson.designs[4].best_cutout.outline, axis=0))
    with pytest.raises(BadInputError, match="already"):
        PhotoLearner(store).add_missed(1, spot)
    store.save(lesson.without_cutouts(review.cutouts_at(lesson, 1, spot)))
    assert store.load().size == 7
    PhotoLearner(store).add_missed(1, spot)
    assert families(store.load().cards) == true_families(FEW)


def test_what_a_killed_step_left_is_deleted_and_nothing_else(store, folder):
    before = set(folder.rglob("*"))
    store.add_picture(b"never used")
    store.write_deck(store.draft_deck)
    for draft in (".lesson.json.x1", "pictures/.0123456789abcdef.jpg.x2"):
        (folder / draft).touch()
    store.tidy()
    assert set(folder.rglob("*")) == before


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_lesson_in_each_released_format_opens_and_can_be_finished(version, tmp_path):
    stored = Path(__file__).parents[1] / f"formats/lesson-{version}"
    store = LessonStore(shutil.copytree(stored, tmp_path / "lesson"))
    store.tidy()
    PhotoLearner(store).add_batch(in_rows([tile(ORANGE)], GREY), "more.jpg")
    store.write_deck(tmp_path / "deck")
    saved = load_deck(tmp_path / "deck")
    assert (saved.name, [card.copies for card in saved.cards]) == ("Attic box", [2, 1, 1])
    assert (saved.cards[1].action, saved.cards[1].name) == (Action.SKIP, "Loop")


def test_a_photo_without_cards_changes_nothing(store, lesson):
    with pytest.raises(BadInputError, match=r"wall\.jpg: no whole cards"):
        PhotoLearner(store).add_batch(np.full((200, 300, 3), 90, np.uint8), "wall.jpg")
    assert store.load() == lesson


def test_the_kind_follows_corrected_edges_until_it_is_set(lesson):
    joined = review.correct(lesson, ["c01"], {"edges": ["pink", None, "wild", None]})
    assert joined.cards[0].edges == (Edge.PINK, Edge.BLANK, Edge.WILD, Edge.BLANK)
    assert joined.cards[0].kind is Kind.SHAFT
    assert review.correct(joined, ["c01"], {"kind": "head"}).cards[0].kind is Kind.HEAD


def test_doubtful_cards_come_first_until_they_are_checked(lesson):
    lesson = review.correct(lesson, [card.id for card in lesson.cards if card.id != "c06"], {"checked": True})
    sixth = lesson.designs[5]
    lesson = lesson.with_changed(replace(sixth, proposal=replace(sixth.proposal, unsure_sides=(0,))))
    assert next(iter(review.doubts(lesson).items())) == ("c06", [f"Is the top edge {sixth.edges[0]}?"])
    assert not any(review.doubts(review.correct(lesson, ["c06"], {"checked": True})).values())


def test_edges_that_do_not_suit_the_kind_stay_doubtful(lesson):
    assert review.doubts(review.correct(lesson, ["c01"], {"kind": "balls", "checked": True}))["c01"]


@pytest.mark.parametrize(
    ("ids", "changes"),
    [
        (["c99"], {}),
        ("c01", {}),
        ([["c01"]], {}),
        (["c01"], {"colour": "pink"}),
        (["c01"], {"kind": ["head"]}),
        (["c01"], {"action": "dance"}),
        (["c01"], {"edges": ["pink"]}),
        (["c01"], {"edges": ["pink", "mauve", None, None]}),
        (["c01"], {"name": "x" * 81}),
        (["c01"], {"name": 7}),
        (["c01"], {"copies": 0}),
        (["c01"], {"copies": True}),
        (["c01"], {"copies": 10**9}),
        (["c01"], {"more_copies": "1"}),
        (["c01"], {"checked": "yes"}),
    ],
)
def test_a_bad_correction_is_refused(lesson, ids, changes):
    with pytest.raises(BadInputError):
        review.correct(lesson, ids, changes)


def test_every_correction_survives_a_restart(folder, lesson):
    changes = {
        "edges": ["wild", None, None, None],
        "kind": "balls",
        "action": "all-draw",
        "name": "Ô",
        "copies": 2,
    }
    changed = review.correct(lesson, ["c03", "c04"], changes)
    LessonStore(folder).save(changed)
    assert LessonStore(folder).load() == changed != lesson


@pytest.mark.parametrize(
    ("text", "cause"),
    [(json.dumps({"format": 4}), "newer release"), ('{"format": 1', "damaged"), ('{"format": 1}', "damaged")],
)
def test_a_newer_or_damaged_lesson_is_refused_untouched(store, folder, text, cause):
    (folder / "lesson.json").write_text(text)
    with pytest.raises(BadInputError, match=cause):
        PhotoLearner(store).add_batch(laid_out().photo, "photo.jpg")
    assert (folder / "lesson.json").read_text() == text
    store.discard()
    assert store.load() == Lesson()


def test_a_corrected_deck_keeps_its_ids_and_every_picture_and_says_its_new_name(lesson, home, tmp_path):
    cards = [
        replace(lesson.cards[4], id="knot/1", action=Action.SKIP, copies=3, name="Loop"),
        lesson.cards[6],
    ]
    pictures = [jpeg(tile((30, 130, 25 * number))) for number in range(10)]
    main = {"knot/1": pictures[0], "c07": pictures[9]}
    save_deck(tmp_path / "deck", "Attic", cards, main, pictures[9], {"knot/1": pictures[1:9]})
    library, store = Library(home), LessonStore(home / "lesson")
    key = library.add(tmp_path / "deck")
    library.remember(key, "knot/1", pictures[9])
    library.learnt(key).add("c07", "named", pictures[1], 2)

    PhotoLearner(store).reopen(library, key)
    assert [card.id for card in review.separate(store.load(), "knot/1").cards] == ["c07", "c08", "c09", "c10"]
    saved = tasks.finish(lambda *_: None, store, home, choose=False)
    assert (saved["name"], library.get(saved["key"]).cards) == ("Attic (2)", tuple(cards))
    before, after = (
        [(ref.id, ref.image.tobytes()) for ref in library.references(k)] for k in (key, saved["key"])
    )
    assert len(before) == 13
    assert after == before


def test_the_cards_of_a_blurred_photo_are_doubted_and_those_of_a_sharp_one_are_not(store):
    blurred = cv2.GaussianBlur(laid_out(OTHERS).photo, (0, 0), 5)
    PhotoLearner(store).add_batch(blurred, "shaken.jpg")
    lesson = store.load()
    flaws = [{"focus" in (each.flaw or "") for each in lesson.cutouts_of(batch)} for batch in (1, 2)]
    assert flaws == [{False}, {True}]
