"""The two-link arm: following a path exactly, under closed-loop control, driven by hand, or at one typed state."""
