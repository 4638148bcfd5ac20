"""One colour per term, everywhere. The hues are Okabe and Ito's colour-blind-safe set, in mid tones for both themes.

Besides these, the stage knows "ink" (the text colour) and "faint" (a grey that recedes), which follow the theme.
"""

HUES = {
    "blue": "#2380C8",
    "orange": "#D98C00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#C56FA0",
    "sky": "#4AABE3",
    "olive": "#9A9420",
    "grey": "#8A8F98",
}

# A curve, term or shape with one of these names takes its colour without asking.
TERMS = {
    "inertial": "blue",
    "coriolis": "purple",
    "centrifugal": "orange",
    "velocity": "purple",
    "gravity": "green",
    "friction": "red",
    "external": "sky",
    "hand": "sky",
    "hand_work": "sky",
    "changes": "purple",
    "spring": "olive",
    "constraint": "olive",
    "applied": "ink",
    "total": "ink",
    "kinetic": "blue",
    "potential": "green",
    "work": "orange",
    "losses": "red",
}

COLOURS = HUES | {"ink": "ink", "faint": "faint"} | {term: HUES.get(hue, hue) for term, hue in TERMS.items()}


def nth(index: int) -> str:
    """A hue for the index-th of several things that have no colour of their own."""
    return list(HUES)[index % len(HUES)]
