"""What serves the pages: the frame around them, the routes of the stage, their queues, and export.

May import: `kit` and the engine.
"""
