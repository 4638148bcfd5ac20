"""The home page.

May import: `kit`.
"""
