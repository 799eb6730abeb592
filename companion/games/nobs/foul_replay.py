"""The camera's own picture of a foul, to settle the argument. It is never stored."""

from base64 import b64encode

import cv2
import numpy as np

from companion.games.nobs.cell_states import Pending
from companion.games.nobs.ledger import Ledger
from companion.rules.nobs.board import Board, neighbours

SIDE, MARGIN = 160, 12  # pixels
_FELT, _RED, _WHITE = (60, 40, 40), (40, 30, 230), (255, 255, 255)


def foul_picture(ledger: Ledger, board: Board, foul: Pending) -> str | None:
    """A JPEG in base64 of the card and those that it offends, with each bad edge boxed, or else the card."""
    cell = foul.seen.cell
    blamed = {fault.side for fault in foul.verdict.faults if fault.cell == cell} - {None}
    beside = [at for side, at in neighbours(cell) if at in board.cards and (side in blamed or not blamed)]
    seen = (ledger.seen.get(at) for at in (cell, *beside))
    pictures = {
        it.cell: it.sighting.picture for it in seen if it and it.sighting and it.sighting.picture is not None
    }
    if cell not in pictures:
        return None
    cells = np.array(list(pictures))
    width, height = (np.ptp(cells, axis=0) + 1) * SIDE + 2 * MARGIN
    canvas = np.full((height, width, 3), _FELT, np.uint8)
    corners = (cells - cells.min(0)) * SIDE + MARGIN
    for (x, y), picture in zip(corners, pictures.values(), strict=True):
        tile = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        canvas[y : y + SIDE, x : x + SIDE] = np.rot90(tile, -ledger.alignment.turns)
    # A box round the edge, since a line along it would hide the very colours in question.
    for step in [np.subtract(at, cell) for side, at in neighbours(cell) if side in blamed] or [np.zeros(2)]:
        middle, reach = corners[0] + (1 + step) * SIDE / 2, np.where(step, 0.25, 0.5) * SIDE
        box = (middle - reach).astype(int).tolist(), (middle + reach).astype(int).tolist()
        for colour, thickness in ((_WHITE, 9), (_RED, 5)):
            cv2.rectangle(canvas, *box, colour, thickness)
    return b64encode(cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()).decode()
