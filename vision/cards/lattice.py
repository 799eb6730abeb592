"""The grid that a group of cards lies on, refitted around each cell from the cards nearest to it."""

import numpy as np

from vision.cards.poses import (
    SQUARE,
    Array,
    Pose,
    axes_of,
    centre_of,
    project,
    side_of,
    similarity,
    turns_to_upright,
)
from vision.sightings import Cell

NEAREST = 10  # cards that have a say in where a cell is
USUAL_PITCH = 1.04  # card sides from one cell to the next, until two neighbours tell better
ASKEW_OFFSET = 0.33  # cells; sloppy rows reach 0.25, and at 0.5 there is no telling which cell was meant
ASKEW_GROWTH = 0.04  # more cells allowed for each empty cell between a card and the board
ASKEW_DEGREES = 22  # half way to where there is no telling which rotation was meant
FLATNESS = 0.7  # how firmly perspective is held at none until the cards show some


class Lattice:
    def __init__(self) -> None:
        self.poses: dict[Cell, Pose] = {}
        self._cells = np.empty((0, 2))
        self._corners = np.empty((0, 4, 2))
        self._pitches: list[float] = []

    @property
    def pitch(self) -> float:
        return sorted(self._pitches)[len(self._pitches) // 2] if self._pitches else USUAL_PITCH

    @property
    def centres(self) -> Array:
        centres: Array = self._corners.mean(axis=1)
        return centres

    def add(self, cell: Cell, pose: Pose) -> None:
        for axis, step in ((0, 1), (0, -1), (1, 1), (1, -1)):
            other = self.poses.get((cell[0] + step * (1 - axis), cell[1] + step * axis))
            if other is not None:
                axes = (axes_of(pose) + axes_of(other)) / 2
                self._pitches.append(step * np.linalg.solve(axes, centre_of(other) - centre_of(pose))[axis])
        self.poses[cell] = pose
        self._cells = np.vstack([self._cells, cell])
        self._corners = np.concatenate([self._corners, project(pose, SQUARE)[None]])

    def expected(self, cell: Cell) -> Pose:
        """Where a card in this cell would lie."""
        offsets = self._cells - cell
        distances = np.maximum((offsets**2).sum(axis=1), 1)
        nearest = np.argsort(distances)[:NEAREST]
        column, row = self._cells[nearest[0]]
        anchor = self.poses[int(column), int(row)]
        x, y = centre_of(anchor)
        frame = similarity(x, y, side_of(anchor))
        on_table = (offsets[nearest, None] * self.pitch + SQUARE).reshape(-1, 2)
        in_picture = (self._corners[nearest].reshape(-1, 2) - frame[:2, 2]) / frame[0, 0]
        weights = np.repeat(distances[nearest[0]] / distances[nearest], 4) ** 0.75
        # A few crooked cards look like perspective, and the error grows with the distance from them.
        flatness = FLATNESS * max(1, distances[nearest[0]] / 2)
        return frame @ _fit_homography(on_table, in_picture, weights, flatness)

    def locate(self, point: Array) -> tuple[Cell, Array]:
        """The cell nearest to a point of the picture, and how far off its centre the point is, in cells."""
        place = self._cells[np.linalg.norm(self.centres - point, axis=1).argmin()]
        for _ in range(3):
            column, row = place.round().astype(int).tolist()
            offset = project(np.linalg.inv(self.expected((column, row))), point) / self.pitch
            place = place.round() + offset.clip(-50, 50)  # the horizon is infinitely far
        return (round(place[0]), round(place[1])), place - place.round()

    def snap(self, pose: Pose) -> tuple[Cell, int, bool]:
        """A card's nearest cell, the quarter turns that bring it upright there, and whether it is askew."""
        cell, offset = self.locate(centre_of(pose))
        axes = axes_of(np.linalg.inv(self.expected(cell)) @ pose)
        twist = (np.degrees(np.arctan2(axes[1, 0] - axes[0, 1], axes.trace())) + 45) % 90 - 45
        gap = max(np.abs(self._cells - cell).max(1).min() - 1, 0)
        askew = np.abs(offset).max() > ASKEW_OFFSET + ASKEW_GROWTH * gap or abs(twist) > ASKEW_DEGREES
        # Until cards lie side by side there is no board, and the next one may start it anywhere.
        elsewhere = gap >= 2 and len(self._pitches) < 2
        return cell, turns_to_upright(axes), bool(askew and not elsewhere)


def _fit_homography(source: Array, target: Array, weights: Array, flatness: float) -> Pose:
    rows: Array = np.zeros((len(source), 2, 8))
    rows[:, 0, :2] = rows[:, 1, 3:5] = source
    rows[:, 0, 2] = rows[:, 1, 5] = 1
    rows[:, :, 6:] = -target[:, :, None] * source[:, None]
    rows = (rows * weights[:, None, None]).reshape(-1, 8)
    normal = rows.T @ rows + np.diag([0.0] * 6 + [flatness] * 2)
    return np.append(np.linalg.solve(normal, rows.T @ (target * weights[:, None]).ravel()), 1).reshape(3, 3)
