"""Where the players sit, as far as their arms have shown.

A seat is an angle: degrees clockwise from the top of the board, about the middle of the picture.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from companion.games.nobs.turn_rates import Rates
from companion.rules.roster import Order, with_item

ANYWHERE = 1 / 360  # the density of an arm that could come from any side
# That a seat averages. With few, every name can creep along to the next seat, and stay there.
MOST_SIGHTINGS = 30
SURE_SIGHTINGS = 8  # what the last game's seat is worth, or one that a person names
# Simulated arms and seats are too regular to fit these two on.
SCATTER = 13.0  # degrees by which one player's reaches differ, until the table has shown its own
UNEVENNESS = 0.4  # of the usual gap between seats
FEW_SIGHTINGS = 3
SEAT_DEGREES = 15.0  # either side of its middle
HABIT_SIGHTINGS = 8  # what a fitted rate is worth, beside what this table has shown


def turn_between(start: float, end: float) -> float:
    """The shorter way round, from -180 to 180."""
    return (end - start + 180) % 360 - 180


def learnt(rate: float, sum_seen: float, chances: float) -> float:
    """A fitted rate, moved towards this table's own as the evidence grows."""
    return (rate * HABIT_SIGHTINGS + sum_seen) / (HABIT_SIGHTINGS + chances)


class Seat(NamedTuple):
    angle: float = 0.0
    sightings: int = 0  # with none, the angle means nothing
    handed: int = 0  # cards that this player has taken from the pile for others


class Seating(NamedTuple):
    seats: tuple[Seat, ...]  # by player
    way_round: int  # 1 if the playing order runs clockwise, else -1
    draws: int = 0  # that were seen
    reaches: int = 0  # from seats that were known
    squares: float = 0.0  # the sum of their squared errors

    @classmethod
    def known(cls, angles: Sequence[float]) -> "Seating":
        clockwise = sum((b - a) % 360 for a, b in zip(angles, [*angles[1:], angles[0]], strict=True)) < 540
        return cls(tuple(Seat(angle, SURE_SIGHTINGS) for angle in angles), 1 if clockwise else -1)

    @property
    def unsettled(self) -> tuple[tuple[int, bool], ...]:
        """Roughly where the seats are that rest on few sightings, and whether on any."""
        few = (seat for seat in self.seats if seat.sightings <= FEW_SIGHTINGS)
        return tuple((round(seat.angle / SEAT_DEGREES), not seat.sightings) for seat in few)

    def densities(self, angle: float | None, order: Order, rates: Rates) -> dict[int, float]:
        """For each player, the probability density of their arm coming from there. 1 if none was seen."""
        if angle is None:
            return dict.fromkeys(order, 1.0)
        variance, densities = self._variance, {}
        for player in order:
            seat, sightings, _ = self.seats[player]
            # A seat that rests on one sighting or none may be wrong itself.
            stray = rates.stray_arm * (1 if sightings > 1 else 2)
            if sightings:
                spread = math.sqrt(variance * (1 + 1 / sightings))
            elif expected := self._expected(player, order):
                seat, spread = expected[0], math.sqrt((UNEVENNESS * expected[1]) ** 2 + 2 * variance)
            else:
                spread, stray = 1.0, 1.0
            # Student's t with four degrees of freedom, since the other hand or a bent elbow is common.
            near = 0.375 / spread * (1 + (turn_between(seat, angle) / spread) ** 2 / 4) ** -2.5
            densities[player] = (1 - stray) * near + stray * ANYWHERE
        return densities

    def drawing_arms(self, drawer: int, densities: dict[int, float], rates: Rates) -> dict[int, float]:
        """The same for a card of this player's, each weighted by the chance that it is that arm's to take."""
        share = rates.handed_over / max(len(densities) - 1, 1)
        others = {
            player: learnt(share, self.seats[player].handed, self.draws)
            for player in densities
            if player != drawer
        }
        chances = others | {drawer: 1 - sum(others.values())}
        return {player: chance * densities[player] for player, chance in chances.items()}

    def sitter_at(self, angle: float) -> int | None:
        gaps = [abs(turn_between(seat.angle, angle)) if seat.sightings else 360 for seat in self.seats]
        return gaps.index(min(gaps)) if min(gaps) < SEAT_DEGREES else None

    def after_reach(self, player: int, angle: float | None) -> "Seating":
        if angle is None:
            return self
        seat, count, handed = self.seats[player]
        error = turn_between(seat, angle)
        if count and error**2 < 9 * self._variance * (1 + 1 / count):
            moved = Seat((seat + error / (count + 1)) % 360, min(count + 1, MOST_SIGHTINGS), handed)
            seats, squares = with_item(self.seats, player, moved), self.squares + error**2 / (1 + 1 / count)
            return Seating(seats, self.way_round, self.draws, self.reaches + 1, squares)
        # A seat that keeps being contradicted gives way, though only slowly to somebody else's.
        if count and self.sitter_at(angle) is not None:
            return self.with_seat(player, Seat(seat, max(count - 1, 1), handed))
        return self.with_seat(player, Seat(seat, count // 2, handed) if count > 1 else Seat(angle, 1))

    def after_draw(self, drawer: int, arm: int, angle: float | None) -> "Seating":
        seating = self.after_reach(arm, angle)._replace(draws=self.draws + 1)
        seat = seating.seats[arm]
        return seating if arm == drawer else seating.with_seat(arm, seat._replace(handed=seat.handed + 1))

    def after_moving(self, player: int, angle: float) -> "Seating":
        """Whoever sat there has changed places with this player."""
        other = self.sitter_at(angle)
        swapped = self if other is None else self.with_seat(other, self.seats[player])
        return swapped.with_seat(player, Seat(angle, SURE_SIGHTINGS))

    def after_joining(self, player: int) -> "Seating":
        """The others may shuffle along to make room."""
        seats = tuple(seat._replace(sightings=min(seat.sightings, FEW_SIGHTINGS)) for seat in self.seats)
        return self._replace(seats=with_item(seats, player, Seat()))

    def with_seat(self, player: int, seat: Seat) -> "Seating":
        return self._replace(seats=with_item(self.seats, player, seat))

    @property
    def _variance(self) -> float:
        return learnt(SCATTER**2, self.squares, self.reaches)

    def _expected(self, player: int, order: Order) -> tuple[float, float] | None:
        """A seat that has not been seen lies between its neighbours that have: where, and on what scale."""
        at = order.index(player)
        after = enumerate((self.seats[other] for other in order[at + 1 :] + order[:at]), 1)
        if not (known := [(step, seat.angle) for step, seat in after if seat.sightings]):
            return None
        (ahead, end), (step, start) = known[0], known[-1]
        behind = len(order) - step
        gap = ((end - start) * self.way_round % 360 or 360) / (behind + ahead)
        return start + self.way_round * behind * gap, gap * math.sqrt(behind * ahead / (behind + ahead))
