"""One colour for each meaning, on every page. A scene names the meaning, such as "gravity", and never the hue.

Each hue has a contrast of 3:1 with the paper of both themes. Hues that meet in one plot stay apart under three kinds
of colour blindness: see `tests/pages/test_colours.py`. "ink" (the text's colour) and "faint" follow the theme.
"""

# Each hue, with what it means. A curve with one of these names takes its colour without asking.
MEANINGS = {
    # The terms of an equation of motion, each with its energy
    "#0C6AED": ("inertial", "kinetic", "body", "first"),  # blue: the moving body itself, or the first of several
    "#BD4D8A": ("coriolis", "velocity"),  # purple
    "#CD8400": ("centrifugal",),  # orange
    "#078758": ("gravity", "potential"),  # green
    "#CE3820": ("friction", "losses", "error"),  # red: what is lost or missed
    "#029ED9": ("hand", "hand_work", "external"),  # sky blue: a push from outside
    "#98974D": ("spring", "constraint"),  # olive
    "ink": ("ink", "applied", "work", "total", "energy"),  # what the motors supply, to which the terms add up
    # What a motion is held against
    "#A37FF1": ("compared",),  # violet: a goal, a copy, or a simpler model
    "#909498": ("structure", "guide", "changes"),  # grey: mounts and massless rods, limits and scales
    "faint": ("faint",),
    # Further links, joints or axes
    "#BA6842": ("second",),  # copper
    "#157B84": ("third",),  # teal
    "#9258AA": ("fourth",),  # plum
    "#79A016": ("fifth",),  # moss
    "#9A615C": ("sixth",),  # clay
}
COLOURS = {meaning: hue for hue, meanings in MEANINGS.items() for meaning in meanings}
NUMBERED = ("first", "second", "third", "fourth", "fifth", "sixth")
AXIS_COLOURS = NUMBERED[:3]


def nth(index: int) -> str:
    """The colour of the index-th of several things, counted from 0."""
    return NUMBERED[index % len(NUMBERED)]
