"""The page: a row for uploads, then the stage and its tabs."""

import streamlit as st

from dynamics.io.urdf import MAX_FREEDOMS, read_urdf
from dynamics.io.urdf_xml import MAX_BYTES
from pages.kit import intake
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.page import lesson_page
from pages.kit.site import page_text
from pages.kit.text import literal
from pages.server import uploads

text, megabytes = page_text("robot"), MAX_BYTES // 10**6

with st.container(key="intake", horizontal=True, vertical_alignment="center"):
    with st.popover(text("upload.button"), icon=":material/upload:"):
        file = st.file_uploader(text("upload.label"), key="robot-file", max_upload_size=megabytes)
        st.caption(text("upload.limits", joints=MAX_FREEDOMS, size=megabytes, minutes=uploads.LIFETIME // 60))
    token = intake.receive(text, file, read_urdf)
    if (robot := intake.parsed(token)) and robot.warnings:
        with st.popover(text("upload.doubts", count=len(robot.warnings)), icon=":material/warning:"):
            st.markdown("\n".join(f"- {literal(text.error(doubt))}" for doubt in robot.warnings))
    if robot:
        summary = text("upload.summary", name=robot.name or "URDF", links=len(robot.links), freedoms=robot.model.nv)
        st.caption(literal(summary))
    elif file is None:
        st.caption(text("upload.hint"))

if st.session_state.get("robot-shown") != token:  # another file: forget the last robot's pose
    st.session_state["robot-shown"] = token
    if file is not None:
        Context(text, Values(), 0.0).command(values={}, show=[], keep=False)

lesson_page("robot", token)
