"""The script on the Code tab."""

from dynamics.robots.scara_cycle import PICK, SWING, swing_time
from dynamics.robots.simplification import minimal
from pages.kit.controls import Values
from pages.lessons.scara.cycle import robot_of

_BODY = '''

def inverse_dynamics(q, qd, qdd):
    """All of M q'' + C q' + G. The joints are shoulder, elbow, wrist and lift."""
    angle, w, alpha = np.cumsum(q[:3]), np.cumsum(qd[:3]), np.cumsum(qdd[:3])
    N = ZZ * alpha
    for a, b in (0, 1), (0, 2), (1, 2):
        cos, sin = np.cos(angle[b] - angle[a]), np.sin(angle[b] - angle[a])
        P, Q = L[a] * (MX[b] * cos - MY[b] * sin), L[a] * (MX[b] * sin + MY[b] * cos)
        N[a] += P * alpha[b] - Q * w[b] ** 2
        N[b] += P * alpha[a] + Q * w[a] ** 2
    return np.array([N.sum(), N[1:].sum(), N[2], M4 * (qdd[3] + g)])


def mass_matrix(q):
    return np.array([inverse_dynamics(q, REST, a) - inverse_dynamics(q, REST, REST) for a in np.eye(4)])


def rk4(x, tau, h):
    def f(x):
        return np.r_[x[4:], np.linalg.solve(mass_matrix(x[:4]), tau - inverse_dynamics(x[:4], x[4:], REST))]

    k1 = f(x)
    k2 = f(x + h / 2 * k1)
    k3 = f(x + h / 2 * k2)
    return x + h / 6 * (k1 + 2 * k2 + 2 * k3 + f(x + h * k3))


def path(t):
    """A quintic swing: positions, speeds and accelerations."""
    s, u = np.polynomial.Polynomial([0, 0, 0, 10, -15, 6]), min(t / T, 1)
    return START + SWING * s(u), SWING * s.deriv()(u) / T, SWING * s.deriv(2)(u) / T**2


inertia, omega = mass_matrix(START + SWING / 2).diagonal(), 2 * np.pi * SERVO
x, tau, worst = np.r_[START, REST], inverse_dynamics(START, REST, REST), 0.0
for t in np.arange(0, T, PERIOD):
    q_d, qd_d, _ = path(t)
    worst = max(worst, np.abs(q_d - x[:4]).max())
    feedback = inertia * (omega**2 * (q_d - x[:4]) + 1.4 * omega * (qd_d - x[4:]))
    x = rk4(x, tau, DELAY)  # the old torque acts while the new one is being computed
    tau = inverse_dynamics(*path(t + PERIOD / 2)) + feedback
    x = rk4(x, tau, PERIOD - DELAY)
print(f"largest joint error: {worst:.3g} rad")
'''


def script(v: Values) -> str:
    law = minimal(robot_of(v))

    def array(*values: float) -> str:
        return f"np.array([{', '.join(f'{value:.12g}' for value in values)}])"

    return f"""import numpy as np

L = {array(*law.lengths)}  # m
ZZ = {array(*law.ZZ)}  # kg m^2
MX = {array(0, *law.MX)}  # kg m; link 1's never matters
MY = {array(0, *law.MY)}
M4, g = {law.M4:.12g}, {law.g:g}
START, REST = {array(*PICK)}, np.zeros(4)
SWING, T = {array(*SWING)}, {swing_time(v.speed):.6g}
PERIOD, DELAY, SERVO = 1e-3, {law.operations() / v.processor / 1e6:.4g}, {v.servo:g}  # s, s, Hz
{_BODY}"""
