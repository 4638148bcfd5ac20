"""The row above the robot's stage: open a URDF, and see what was found in it."""

import streamlit as st

from dynamics.urdf.elements import MAX_BYTES
from dynamics.urdf.reader import MAX_FREEDOMS, read_urdf
from pages.kit import intake
from pages.kit.text import Text, literal


def upload_row(text: Text) -> str | None:
    """The token of the visitor's robot, if there is one."""
    if not (slots := intake.open_slots(text, "robot-file")):
        return None
    (slot,) = slots
    row = st.container(key="intake", horizontal=True, vertical_alignment="center")
    with row.popover(text("upload.button"), icon=":material/upload:"):
        intake.uploader(text, slot, text("upload.label", joints=MAX_FREEDOMS), MAX_BYTES // 10**6)
        intake.read(text, slot, read_urdf)
    token = intake.token(slot)
    robot = intake.parsed(token)
    if robot and robot.warnings:
        with row.popover(text("upload.doubts", count=len(robot.warnings)), icon=":material/warning:"):
            st.markdown("\n".join(f"- {literal(text.error(doubt))}" for doubt in robot.warnings))
    if robot:
        summary = text("upload.summary", name=robot.name or "URDF", links=len(robot.links), freedoms=robot.model.nv)
        row.caption(literal(summary))
    else:
        row.caption(text("upload.hint"))
    with row:
        intake.complain(text, slot)
    return token
