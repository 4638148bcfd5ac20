"""A table in Markdown, whose cells may hold LaTeX."""

from collections.abc import Iterable, Sequence

import streamlit as st


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], numeric: bool = False) -> None:
    """`numeric` aligns every column but the first to the right."""
    rule = [":--", *("--:" if numeric else ":--" for _ in headings[1:])]
    st.markdown("\n".join(f"| {' | '.join(map(str, row))} |" for row in (headings, rule, *rows)))
