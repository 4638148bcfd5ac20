"""The velocity terms three ways: on an arm, on a turntable, and on a bead that joins the two."""
