from pages.interview.views.page import interview_page

interview_page()
