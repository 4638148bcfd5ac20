"""Which parameters do a mechanism's torques reveal, and what are they?

Read `regressor`, `identifiability`, `equivalent_mechanisms`, `least_squares`, `excitation`, `experiment`, then
`feasibility`. `arm_fit` applies them to a real log, which `arm_logs` reads. `examples` simulates files to try the fits
on.

May import: the core, `analysis`, `io`, `robots`, `systems`.
"""
