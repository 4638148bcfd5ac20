"""Tables of numbers as people save them. No physics.

`reader` opens one of the `sources`, finds its `layout` and reads its `cells`. `units` knows the headings' units, and
`timeline` turns a column into seconds.
"""
