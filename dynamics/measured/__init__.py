"""What do other people's measurements say? Each reader returns a result or raises `InputError`, and evaluates nothing.

`tables` reads the numbers, and `evidence` decides what they mean, or asks. Then take `pendulum_fit`, `arm_fit` or
`flight_logs`. `tensor` reads a pasted inertia.

May import: the core, `analysis`, `api`, `control`, `flight`, `identification`, `rigid_body`, `systems`.
"""
