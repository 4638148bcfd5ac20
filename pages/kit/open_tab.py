"""Which tab is open under a stage, and at which entry. It outlives the widgets, and the stage keeps it in the link."""

from dataclasses import dataclass, field

import streamlit as st

from pages.kit.text import text_file

TABS = ("steps", "equations", "check", "derivation", "experiments", "code")


@dataclass
class OpenTab:
    page: str
    tab: int = 0
    first_tab: int = 0  # the one that was open when the widget was made
    entries: dict[str, int] = field(default_factory=dict)
    followed: str = ""  # the last link, which is followed only once
    jumps: int = 0  # a link makes new widgets, since old ones keep their own choice

    @staticmethod
    def of(page: str) -> "OpenTab":
        return st.session_state.setdefault(f"place:{page}", OpenTab(page))

    @property
    def tabs(self) -> list[str]:
        return [name for name in TABS if name in text_file(self.page, "en")]

    def _ids(self, tab: str) -> list[str]:
        has_entries = tab in ("derivation", "experiments")
        return [entry["id"] for entry in text_file(self.page, "en")[tab]] if has_entries else []

    def widget(self, name: str, lang: str) -> str:
        return f"{name}-{self.page}-{lang}-{self.jumps}"

    def in_words(self) -> str:
        """Such as "code" or "experiments.period". The first tab needs no word."""
        if not self.tab:
            return ""
        tab = self.tabs[self.tab]
        ids = self._ids(tab)
        return f"{tab}.{ids[self.entries.get(tab, 0)]}" if ids else tab

    def follow(self, link: str) -> None:
        """Go to a place as `in_words` gives it. The stage complains of one that does not exist."""
        if link == self.followed:
            return
        self.followed = link
        tab, _, entry = link.partition(".")
        if link == self.in_words() or tab not in self.tabs:
            return
        self.jumps += 1
        self.tab = self.tabs.index(tab)
        if entry in self._ids(tab):
            self.entries[tab] = self._ids(tab).index(entry)

    def all(self) -> list[str]:
        return self.tabs + [f"{tab}.{entry}" for tab in self.tabs for entry in self._ids(tab)]
