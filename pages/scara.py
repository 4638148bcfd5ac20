from pages.kit.page import lesson_page

lesson_page("scara")
