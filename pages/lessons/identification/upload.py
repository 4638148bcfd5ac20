"""Above the stage: the visitor's own recordings and robots. Until there is a file, a simulated example stands in."""

import streamlit as st

from pages.kit import intake, upload_session
from pages.kit.files import Slot
from pages.kit.text import Text
from pages.lessons.identification.own_arm import arm_log
from pages.lessons.identification.own_swing import swing
from pages.lessons.identification.subjects import from_urdf

_TABS = ("swing", "arm", "robot")
_URDF_MEGABYTES = 5


def _robot(text: Text, slot: Slot) -> None:
    intake.uploader(text, slot, text("own.robot_file"), _URDF_MEGABYTES)
    intake.read(text, slot, from_urdf)
    intake.complain(text, slot)
    if upload := intake.parsed(intake.token(slot)):
        st.success(text("own.robot_loaded", count=len(upload.base()), total=len(upload.base().standard)))


def own_data(text: Text) -> str | None:
    """Draw the section, and return the token of an uploaded robot."""
    if not (slots := intake.open_slots(text, *(f"file-{name}" for name in _TABS))):
        return None
    swing_slot, arm_slot, robot_slot = slots
    labels = [text(f"own.{name}_tab") for name in _TABS]
    choices = upload_session.current().choices
    key = f"own-data-{text.lang}"
    if key not in st.session_state:  # a reload or another language makes a new box, which opens as the last one was
        lost = [i for i, slot in enumerate(slots) if slot.lost]
        st.session_state["own-data-starts"] = (True, lost[0]) if lost else choices.get("own-data", (False, 0))
    opens, first_tab = st.session_state["own-data-starts"]

    with st.container(key="intake"):
        box = st.expander(text("own.title"), opens, icon=":material/upload_file:", key=key, on_change="rerun")
    tabs = box.tabs(labels, default=labels[first_tab], key=f"{key}-tabs", on_change="rerun")
    choices["own-data"] = (bool(box.open), next(i for i, tab in enumerate(tabs) if tab.open))
    swing_tab, arm_tab, robot_tab = tabs
    with robot_tab:
        _robot(text, robot_slot)
    with swing_tab:
        swing(text, swing_slot, bool(box.open and swing_tab.open))
    with arm_tab:
        arm_log(text, arm_slot, bool(box.open and arm_tab.open), robot_slot)
    return intake.token(robot_slot)
