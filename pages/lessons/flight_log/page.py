"""The page: a row for uploads, then the stage and its tabs."""

from pages.kit.page import lesson_page
from pages.kit.site import page_text
from pages.lessons.flight_log.upload import upload_row

lesson_page("flight_log", upload_row(page_text("flight_log")))
