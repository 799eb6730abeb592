"""The colour that these cards have near their corners, which a cloth's own squares do not."""

from collections.abc import Sequence

import numpy as np

from vision.cutting.shapes import Array

BLACK = 20  # grey levels added before taking logs, so that noise in the dark is no tint
OTHER_TINT = 0.1  # log colour ratio from the paper's
OTHER_SHADE = 0.35  # log brightness from the paper's; a shadow can do that, so it counts half


class Paper:
    def __init__(self, rims: Sequence[Array]) -> None:
        self._colour = np.log(np.median(rims, axis=(0, 1)) + BLACK).astype(np.float32)
        # From 0 to 1. Art that runs to the edges leaves no paper to go by.
        self.telling = max(0.0, 1 - 3 * float(self.unlike(np.array(rims)).mean()))

    def unlike(self, colours: Array) -> Array:
        """For each colour: 0 if it is this paper, up to 1 if it cannot be."""
        logs = np.log(colours.astype(np.float32) + BLACK) - self._colour
        shade = logs @ np.full(3, 1 / 3, np.float32)
        tint = logs - shade[..., None]
        tinted = np.einsum("...k,...k->...", tint, tint) > OTHER_TINT**2
        unlike: Array = np.maximum(tinted, np.float32(0.5) * (np.abs(shade) > OTHER_SHADE))
        return unlike
