"""The interview page. Only `page` and the modules in `views` call Streamlit.

May import: `kit` and the engine. It reads the lessons' text files, and imports none of them.
"""
