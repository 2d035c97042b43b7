"""The lines of a table in a picture. OCR takes a ruled table for a drawing, so they are rubbed out first."""

import numpy as np

_LENGTH, _THICKNESS = 36, 2.5
"""In points: a rule is longer than a letter is high, and thinner than a shaded band."""
_CONTRAST, _UNBROKEN = 30, 0.88

Stroke = tuple[float, float, float]
"""A level line's height and its two ends, in points."""


def is_ruled(grey: np.ndarray, scale: float) -> bool:
    """Whether it has lines both ways. `scale` is pixels to a point."""
    return all(len(_strokes(_lines(each, scale), scale)) >= 3 for each in (grey, grey.T))


def without_rules(grey: np.ndarray, scale: float) -> tuple[np.ndarray, list[Stroke]]:
    """The picture as dark print on white with no lines, and where the level lines were."""
    level, upright = _lines(grey, scale), _lines(grey.T, scale).T
    inside = np.flatnonzero((level | upright).any(axis=0))
    if not len(inside):
        return grey, []
    # Each row of pixels has a background of its own, so shaded rows and white print on a dark band come out alike.
    left, right = inside[0], inside[-1] + 1
    behind = np.median(grey[:, left:right:4], axis=1, keepdims=True).astype(np.int16)
    ink = np.abs(grey[:, left:right] - behind) * (255 / np.maximum(behind, 255 - behind)).astype(np.float32)
    clean = grey.copy()
    # Beside a dark band, the paper itself would count as ink.
    is_paper = (grey[:, left:right] > 255 - _CONTRAST) & ~_between(upright)[:, left:right]
    clean[:, left:right] = np.where((ink > _CONTRAST) & ~is_paper, 255 - ink, 255)
    reach = max(round(scale), 1)
    for mask, axis in ((level, 0), (upright | _lines(clean.T, scale).T, 1)):
        for shift in range(-reach, reach + 1):
            clean[np.roll(mask, shift, axis)] = 255
    return clean, _strokes(level, scale)


def _between(upright: np.ndarray) -> np.ndarray:
    """The columns of pixels from the first upright line to the last."""
    has_line = np.asarray(upright.any(axis=0, keepdims=True))
    return np.asarray((has_line.cumsum(axis=1) > 0) & (has_line[:, ::-1].cumsum(axis=1) > 0)[:, ::-1])


def _beside(grey: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    reach = max(round(_THICKNESS * scale), 2)
    padded = np.pad(grey, ((reach, reach), (0, 0)), constant_values=255)
    return padded[: -2 * reach], padded[2 * reach :]


def _lines(grey: np.ndarray, scale: float) -> np.ndarray:
    """The pixels of level lines: darker than what lies above and below, for a long way."""
    dark = np.minimum(*_beside(grey, scale)).astype(np.int16) - grey > _CONTRAST
    length = round(_LENGTH * scale)
    mask = np.zeros_like(dark)
    for y in np.flatnonzero(dark.sum(axis=1) >= length):
        full = np.convolve(dark[y], np.ones(length), "valid") >= _UNBROKEN * length
        mask[y] = np.convolve(full, np.ones(length)) > 0
    return mask


def _strokes(mask: np.ndarray, scale: float) -> list[Stroke]:
    edges = np.flatnonzero(np.diff(np.concatenate(([0], mask.any(axis=1), [0])).astype(np.int8)))
    ends = [np.flatnonzero(mask[top:bottom].any(axis=0)) for top, bottom in zip(edges[::2], edges[1::2], strict=True)]
    return [(top / scale, xs[0] / scale, xs[-1] / scale) for top, xs in zip(edges[::2], ends, strict=True)]
