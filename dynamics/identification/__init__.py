"""Which parameters do a mechanism's torques reveal, and what are they?

Read `regressor`, `identifiability`, `equivalent_mechanisms`, `least_squares`, `excitation`, `experiment`, then
`feasibility`. `measured.arm_fit` applies them to a real log. `examples` simulates files to try the fits on.

May import: the core, `analysis`, `robots`, `systems`.
"""
