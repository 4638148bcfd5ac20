from pages.kit.page import lesson_page

lesson_page("rigid_body")
