"""Whether a picture that could not be read is blurred, or only has no cards in it."""

import numpy as np

from spades_log.vision.corners import Pyramid
from spades_log.vision.pixels import scaled

_SIDE = 500
# A sharp edge makes most of its step within two pixels, and so is not much greater over eight.
_NEAR, _FAR, _SHARP = 2, 8, 0.55
# In levels of grey. A picture with no greater step has no edges, sharp or not.
_FAINTEST_EDGE = 25


def is_blurred(pyramid: Pyramid) -> bool:
    scale = min(1, _SIDE / max(pyramid.width, pyramid.height))
    pixels, had = pyramid.at_least(scale)
    grey = scaled(pixels, scale / had).mean(axis=2)
    if min(grey.shape) <= _FAR:
        return False
    # A shaken camera blurs only one way.
    for lines in (grey, grey.T):
        near, far = (np.percentile(abs(lines[apart:] - lines[:-apart]), 99.5) for apart in (_NEAR, _FAR))
        if far > _FAINTEST_EDGE and near < _SHARP * far:
            return True
    return False
