"""Which pendulum made this recording?

Read `swing`, `sensors`, `sensor_choice`, `free_swing`, `swing_fit`, then `pendulum_fit`. `columns` finds the swing
in a table.

May import: the core, `analysis`, `identification`, `io`, `systems`.
"""
