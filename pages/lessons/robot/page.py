"""The page: a row for uploads, then the stage and its tabs."""

from pages.kit.page import lesson_page
from pages.kit.site import page_text
from pages.lessons.robot.upload import upload_row

lesson_page("robot", upload_row(page_text("robot")))
