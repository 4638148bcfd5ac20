from pages.practice.views.page import interview_page

interview_page()
