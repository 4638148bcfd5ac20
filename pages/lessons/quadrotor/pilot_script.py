"""The part of the quadrotor's script that commands the rotors: `dynamics.flight.autopilot`, in plain NumPy."""

from dynamics.flight import autopilot
from dynamics.flight.manoeuvres import ONSET, START, Rock, Turn
from pages.kit.controls import Values
from pages.kit.for_tabs.attitude import plain_array
from pages.lessons.quadrotor.model import flight_of, plan_of, rotor_fractions

_OPEN_LOOP = '''
def rotor_command(t, position, R, w, v):
    """No feedback: each rotor at a fraction of its hovering speed."""
    return hover * {fractions}
'''
_ROCK = '''
def rock(t, angle, begins, lasts):
    """Out to the angle, over to its opposite, and back; with the rate and the acceleration."""
    pace = 2 * np.pi / lasts
    phase = pace * min(max(t - begins, 0), lasts)
    s, c = np.sin(phase), np.cos(phase)
    return angle * np.array([s**3, 3 * pace * s**2 * c, 3 * pace**2 * (2 * s * c**2 - s**3)])

'''
_CASCADE = '''
def quintic(t, angle, begins, lasts):
    """From rest to rest; with the rate and the acceleration."""
    u = min(max((t - begins) / lasts, 0), 1)
    rate = 30 * u**2 * (1 - u) ** 2 / lasts
    acceleration = 60 * u * (1 - u) * (1 - 2 * u) / lasts**2
    return angle * np.array([u**3 * (10 - 15 * u + 6 * u**2), rate, acceleration])

{rock}
def onset(t):
    """A step that is rounded over {onset} s, and its integral."""
    u = min(max(t / {onset}, 0), 1)
    integral = {onset} * u**4 * (2.5 - 3 * u + u**2) + max(t - {onset}, 0)
    return np.array([u**3 * (10 - 15 * u + 6 * u**2), integral])


legs = [{legs}]  # each a change of velocity, its start and its length
hold = {hold}  # 1 along each of N, E and D in which to stay put
stunt_axis = {axis}
most = kT * top_speed**2  # one rotor's greatest thrust
max_thrust = most / mixer[:, 0].max()


def planned(t):
    """The acceleration and the velocity that are asked for."""
    both = np.zeros((2, 3))
    for change, begins, lasts in legs:
        both += (onset(t - begins) - onset(t - begins - lasts))[:, None] * change / lasts
    return both


def wanted_force(t, position, velocity):
    """The outer loops: position -> velocity -> force, in NED."""
    goal = {goal} * (t >= {start})
    homing = -{pilot.HOMING_SPEED} * np.tanh({gains.position} / {pilot.HOMING_SPEED} * (position - goal)) * hold
    ahead = planned(t + 1 / {gains.attitude})[0]  # asked for early, since tilting takes this long
    acceleration = ahead + {gains.velocity} * (planned(t)[1] + homing - velocity)
    north, east, down = m * (acceleration - g * z) - drag(velocity)

    # If the motors cannot give all of it, height comes before speed.
    lift = min(max(-down, {pilot.LEAST_LIFT} * m * g), max_thrust)
    spare = max(np.sqrt(max_thrust**2 - lift**2), {pilot.LEAST_PUSH} * max_thrust)
    share = spare / max(np.hypot(north, east), spare)
    return np.array([share * north, share * east, -lift])


def wanted_moment(t, R, w, force):
    """The inner loops: attitude -> body rates -> moment."""
    yaw, yaw_rate, yaw_acceleration = {turn}
    stunt, stunt_rate, stunt_acceleration = {stunt}
    down = -force / np.sqrt(force @ force)
    nose = skew(down) @ [np.sin(heading + yaw), -np.cos(heading + yaw), 0]
    nose /= np.sqrt(nose @ nose)
    R_wanted = np.array([nose, skew(down) @ nose, down]).T
    R_wanted = R_wanted @ rotation(np.array([np.cos(stunt / 2), *np.sin(stunt / 2) * stunt_axis]))

    E = R.T @ R_wanted
    error = np.array([E[2, 1] - E[1, 2], E[0, 2] - E[2, 0], E[1, 0] - E[0, 1]]) / 2
    w_wanted = yaw_rate * R[2] + stunt_rate * stunt_axis + error * [{gains.attitude}, {gains.attitude}, {gains.yaw}]
    dw_planned = yaw_acceleration * R[2] + stunt_acceleration * stunt_axis
    return I.diagonal() * (dw_planned + (w_wanted - w) * [{gains.rate}, {gains.rate}, {gains.yaw_rate}])


def rotor_command(t, position, R, w, v):
    """The total thrust gives way to leave room for the moment."""
    force = wanted_force(t, position, R @ v)
    shares = mixer[:, 0]
    turning = mixer[:, 1:] @ wanted_moment(t, R, w, force)
    idle = {pilot.IDLE} * most
    low = ((idle - turning) / shares).max()
    high = ((most - turning) / shares).min()
    thrust = -force @ R[:, 2]
    if {moments_first}:  # or else each rotor is clipped on its own
        thrust = min(max(thrust, low), max(high, (low + high) / 2))
    return np.sqrt(np.maximum(shares * thrust + turning, idle) / kT)
'''


def _turn_source(turn: Turn | None) -> str:
    if turn is None:
        return "0, 0, 0"
    shape = "rock" if isinstance(turn, Rock) else "quintic"
    return f"{shape}(t, {turn.angle:.10g}, {turn.begins:.10g}, {turn.lasts:.10g})"


def pilot_source(values: Values) -> str:
    """Python that defines `rotor_command`."""
    if values.manoeuvre == "open_loop":
        return _OPEN_LOOP.format(fractions=plain_array(rotor_fractions(values)))
    plan = plan_of(values)
    pilot = flight_of(values).pilot
    assert isinstance(pilot, autopilot.Cascade)
    legs = [f"({plain_array(leg.change)}, {leg.begins:.10g}, {leg.lasts:.10g})" for leg in plan.legs]
    return _CASCADE.format(
        pilot=autopilot,
        gains=pilot.gains,
        moments_first=bool(pilot.moments_first),
        goal=plain_array(getattr(pilot, "goal", (0, 0, 0))),
        start=START,
        rock=_ROCK if isinstance(plan.stunt, Rock) else "",
        onset=ONSET,
        legs=", ".join(legs),
        hold=plain_array(plan.hold),
        axis=plain_array(plan.stunt_axis),
        turn=_turn_source(plan.turn),
        stunt=_turn_source(plan.stunt),
    )
