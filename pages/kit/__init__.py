"""What a lesson is written with.

- A scene uses `scene`, `controls`, `simulation`, `mechanism`, `drawing`, `panels`, `branching`, `palette`, `text` and
  `for_scenes`. None of them imports Streamlit.
- Its tabs use `context` and `for_tabs`.
- A page with uploads uses `page`, `site`, `intake` and `columns`.

May import: the engine. It finds lessons by their folders.
"""
