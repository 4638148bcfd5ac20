"""One colour for each meaning, on every page. A scene names the meaning, such as "gravity", and never the hue.

Each hue has a contrast of 3:1 with the paper of both themes. Hues that meet in one plot stay apart under three kinds
of colour blindness: see `tests/pages/test_colours.py`. "ink" (the text's colour) and "faint" follow the theme.
"""

HUES = {
    "blue": "#0C6AED",
    "orange": "#CD8400",
    "green": "#078758",
    "red": "#CE3820",
    "purple": "#BD4D8A",
    "sky": "#029ED9",
    "olive": "#98974D",
    "grey": "#909498",
    "violet": "#A37FF1",
    "copper": "#BA6842",
    "teal": "#157B84",
    "plum": "#9258AA",
    "moss": "#79A016",
    "clay": "#9A615C",
}

# What each hue means. A curve with one of these names takes its colour without asking.
MEANINGS = {
    # The terms of an equation of motion, each with its energy
    "blue": ("inertial", "kinetic", "body", "first"),  # the moving body itself, or the first of several
    "purple": ("coriolis", "velocity"),
    "orange": ("centrifugal",),
    "green": ("gravity", "potential"),
    "red": ("friction", "losses", "error"),  # what is lost or missed
    "sky": ("hand", "hand_work", "external"),  # a push from outside
    "olive": ("spring", "constraint"),
    "ink": ("applied", "work", "total", "energy"),  # what the motors supply, to which the terms add up
    # What a motion is held against
    "violet": ("compared",),  # a goal, a copy, or a simpler model
    "grey": ("structure", "guide", "changes"),  # mounts and massless rods, limits and scales
    # Further links, joints or axes
    "copper": ("second",),
    "teal": ("third",),
    "plum": ("fourth",),
    "moss": ("fifth",),
    "clay": ("sixth",),
}
NUMBERED = ("first", "second", "third", "fourth", "fifth", "sixth")
AXIS_COLOURS = NUMBERED[:3]

COLOURS = HUES | {"ink": "ink", "faint": "faint"}
COLOURS |= {meaning: COLOURS[hue] for hue, meanings in MEANINGS.items() for meaning in meanings}


def nth(index: int) -> str:
    """The colour of the index-th of several things, counted from 0."""
    return NUMBERED[index % len(NUMBERED)]
