"""A folder for each lesson, with all that belongs to it. `docs/adding-a-page.md` names its files.

A lesson may import its own files, `kit` and the engine, and never another lesson.
"""
