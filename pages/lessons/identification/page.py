"""The page: a row for uploads, then the stage and its tabs."""

from pages.kit.page import lesson_page
from pages.kit.site import page_text
from pages.lessons.identification.upload import own_data

lesson_page("identification", own_data(page_text("identification")))
