"""A mechanism of your own: described link by link, with names for its numbers, and given its equations in those names.

Read `cells`, `links`, `laws` and `attachments`. Then `equations` and `regression`, for which `polynomials` does the
algebra. `table` reads the same description
from the text that a link carries, with `columns`, `reading`, `notation`, `units` and `shapes`.
`loads` takes its forces apart, `urdf` writes it out, `answers` marks a formula for it, and
`worker` keeps a server safe from SymPy.

May import: the core, `constraints`, `formulas`, `identification`, `linear`, `robots`.
"""
