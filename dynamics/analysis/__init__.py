"""Questions to ask of a model or a run. Each file stands by itself.

- Pendulums: `oscillation`, `chaos`.
- The arm: `free_bodies`, `rotating`, `task_space`, `passivity`, `method_costs`.
- Derivations in SymPy: `symbolic_lagrange`.
- Measured data: `signals`.
- Interview practice: `exercises`.

May import: the core, `control`, `rigid_body`, `systems`.
"""
