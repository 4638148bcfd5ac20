"""What a lesson is written with.

- A scene uses `controls`, `depending`, `drawing`, `panels`, `palette`, `scene`, `text` and `for_scenes`: no Streamlit.
- Its tabs use `context` and `for_tabs`.
- A page with uploads uses `page`, `site`, `intake` and `columns`.

May import: the engine. It finds lessons by their folders.
"""
