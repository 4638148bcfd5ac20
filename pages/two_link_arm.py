from pages.kit.page import lesson_page

lesson_page("two_link_arm")
