"""One module for each tab of the interview page, and what they share."""
