"""The heat map's colours, shared by the window and the exports."""

# Orange to blue stays apart for colour-blind readers, and all of it is light enough for black text.
_LOW, _MIDDLE, _HIGH = (244, 165, 130), (247, 243, 232), (126, 184, 218)


def heat_colour(ratio: float) -> str:
    start, end, along = (_LOW, _MIDDLE, ratio * 2) if ratio < 0.5 else (_MIDDLE, _HIGH, ratio * 2 - 1)
    return "#" + "".join(f"{round(a + (b - a) * along):02x}" for a, b in zip(start, end, strict=True))
