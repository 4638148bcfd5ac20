"""Logged flights, and whether the quadrotor's model explains them.

Read `record`, `comparison`, `full_model`, then `checks`. `reader` makes a record from a `ulog`, or from a `table`
whose frames and units `conventions` settles. `example` simulates one.
"""
