"""Players at a party, who hold their cards in view, lean, snack, deal and lay cards untidily."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from companion.rules.nobs.moves import Place
from companion.simulator import gestures, things
from companion.simulator.arms import Stop
from companion.simulator.people import Person
from companion.simulator.players import Turn
from companion.simulator.seated import Beat, SeatedPlayers
from vision.sightings import Point

FOCUS_SECONDS = 1.0  # that a camera takes when it is switched on


@dataclass(frozen=True)
class Manners:
    """How often each thing happens: as a share of the games, and then of the players or the turns."""

    fans: tuple[float, float] = (0.6, 0.7)
    untidy: tuple[float, float] = (0.6, 0.5)
    leaning: tuple[float, float] = (0.5, 0.12)
    snacks: tuple[float, float] = (0.5, 0.12)
    trying: tuple[float, float] = (0.6, 0.1)
    handing_over: tuple[float, float] = (0.3, 0.6)  # of the draws of whoever is far from the pile
    dealing: tuple[float, float] = (0.4, 1)
    arm_at_first: tuple[float, float] = (0.2, 1)
    blur_at_first: tuple[float, float] = (0.2, 1)


class PartyGuests(SeatedPlayers):
    def arrive(self, turns: Sequence[Turn], manners: Manners | None = None) -> Iterator[float]:
        """Take up this game's manners, before the first frame. Yields how long to wait, as `play` does."""
        table, chance = self._table, self._chance
        self._shares = {
            name: share * self._happens(games) for name, (games, share) in vars(manners or Manners()).items()
        }
        table.untidy = self._shares["untidy"]
        self.people = [replace(each, bend=chance.uniform(0.2, 0.8)) for each in self.people]
        self._glass = None
        if self._shares["snacks"] and (place := self.clear_place(self.people[0].shoulder)):
            table.clutter.append(glass := things.glass(place))
            self._glass = glass
        for person in self.people:
            if self._does("fans"):
                faces = [table.face_of(card_id) for card_id in chance.sample(sorted(turns[0].before.deck), 4)]
                gestures.hold_fan(table, person.other_hand(), things.fan(faces), chance.uniform(0.2, 1.6))
        if self._does("arm_at_first"):
            gestures.rest(table, self.people[-1], table.conditions.centre, chance.uniform(0.1, 2))
            table.skip(1)
        if self._does("blur_at_first"):
            sharp = table.conditions.defocus
            table.change(defocus=7)
            yield FOCUS_SECONDS
            table.change(defocus=sharp)
        yield 1.0
        if self._does("dealing"):
            yield from self._deal()

    def play(self, turn: Turn, dropped: bool = False) -> Iterator[Beat]:
        table, chance = self._table, self._chance
        player, other = self.people[turn.before.turn], chance.choice(self.people)
        if self._does("leaning"):
            gestures.lean_in(table, other, chance.uniform(1, 5), chance.uniform(1, 5))
        if (
            self._glass
            and self._does("snacks")
            and (drinker := self._nearest_to(self._glass.position)) is not player
        ):
            with table.meanwhile():
                gestures.drink(table, self._glass, drinker)
        if isinstance(turn.move, Place) and self._does("trying"):
            cell = chance.choice([turn.move.placement.cell, *sorted(turn.before.board.open_cells())])
            if table.has_room(cell):
                card_id, rotation = chance.choice(turn.hand).id, chance.choice((0, 90, 180, 270))
                table.try_card(card_id, cell, rotation, chance.uniform(0.5, 2), player)
                yield 0.2
        yield from super().play(turn, dropped)

    def _nearest_to(self, place: Point) -> Person:
        return min(self.people, key=lambda each: math.dist(each.shoulder, place))

    def _does(self, habit: str) -> bool:
        return self._happens(self._shares[habit])

    def _deal(self) -> Iterator[float]:
        """A few cards each, face down in front of them, which they then pick up."""
        table, dealer = self._table, self.people[-1]
        places = [(each, place) for each in self.people if (place := self.clear_place(each.shoulder))]
        for _, place in places[:4] * 2:
            card = things.Thing(table.back, place, self._chance.uniform(0, 360))
            table.reach([Stop(place, 0.15, partial(self._put_down, card))], dealer, card)
        for person, place in places[:4]:
            table.reach([Stop(place, 0.3, partial(self._pick_up, place))], person)
        yield 0.5

    def _put_down(self, card: things.Thing) -> None:
        self._table.clutter.append(card)

    def _pick_up(self, place: Point) -> None:
        self._table.clutter = [each for each in self._table.clutter if each.position != place]

    def _draws(self, drawers: Sequence[int]) -> Iterator[float]:
        if not self._shares["handing_over"]:
            yield from super()._draws(drawers)
            return
        for drawer in drawers:
            owner = self.people[drawer]
            nearest = self._nearest_to(self.pile.place)
            far = math.dist(owner.shoulder, self.pile.place) > 1.5 * math.dist(
                nearest.shoulder, self.pile.place
            )
            if far and self._pile_in_view and self._does("handing_over"):
                yield from gestures.hand_over(self._table, self.pile, nearest, owner)
            else:
                yield from super()._draws([drawer])
