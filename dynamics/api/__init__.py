"""The public functions that put a model to work: where it is, how your controller drives it, and how that looks.

May import: the core, `builder`, `flight`, `hands_on`, `rigid_body`, `systems`; and `plotly`, once `animate` is called.
"""
