"""Your mechanism: its terms in one state, from Dynamics Lab's engine. SI units."""

import dynamics as dyn

# The values on the page.
form = "planar"
rows: list[dict] = [{"joint": "R", "mass": "m", "com": ["l", 0, 0]}]
forces: list[list] = []
springs: list[list] = []
pins: list[list] = []
attached = False
gravity = [0.0, -9.81, 0.0]
parameters: dict = {"m": 1.0, "l": 0.5}
q = [0.5]
qd = [0.0]
qdd = [0.0]

match attached:
    case True:
        parameters["forces"] = [dyn.point_force(*each) for each in forces] + [dyn.spring(*each) for each in springs]
        parameters["loops"] = [dyn.pin(*each) for each in pins]

match form:
    case "planar" | "spatial":
        model = dyn.mechanism([dyn.link(**row) for row in rows], gravity=gravity, **parameters)
    case "modified":
        model = dyn.from_dh(rows, gravity=gravity, modified=True, **parameters)
    case _:
        model = dyn.from_dh(rows, gravity=gravity, **parameters)

tau = dyn.inverse_dynamics(model, q, qd, qdd)
print(model)
print("M =", dyn.mass_matrix(model, q))
print("G =", dyn.gravity_torque(model, q))
print("tau =", tau)
# print(dyn.equations_of_motion(model))
# print(dyn.equilibria(model))
# dyn.animate(model, dyn.simulate(model, q, qd, 5)).show()
