from pages.kit.page import lesson_page
from pages.kit.site import page_text
from pages.lessons.identification.own_data import own_data

lesson_page("identification", own_data(page_text("identification")))
