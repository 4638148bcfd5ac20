"""Which pendulum made this recording?

Read `swing`, `sensors`, `sensor_choice`, `free_swing`, `swing_fit`, then `fit`. `columns` finds the swing
in a table.
"""
