"""Flying the quadrotor of `systems.quadrotor`.

Read `trim`, `manoeuvres`, `autopilot`, `simulator`, then `simpler_models`. `remote` and `ground` are for flying
by hand.

May import: the core, `control`, `rigid_body`, `systems`.
"""
