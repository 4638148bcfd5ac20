"""The public functions that put a model to work: where it is or rests, how you drive it, and how that looks.

May import: the core, `builder`, `flight`, `linear`, `rigid_body`, `systems`; and `plotly`, once `animate` is called.
"""
