"""A track is the topics that matter to one kind of job. The pendulum has the basics of control."""

TRACKS = {
    "arms": ("pendulum", "two_link_arm", "coriolis", "scara", "robot", "identification"),
    "drones": ("pendulum", "quadrotor", "rigid_body", "flight_log"),
    "fundamentals": ("pendulum", "double_pendulum", "coriolis", "rigid_body", "constraints"),
}


def on_track(track: str, page: str) -> bool:
    """With no track, every topic is."""
    return not track or page in TRACKS[track]
