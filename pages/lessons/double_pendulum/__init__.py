"""The double pendulum, with a twin released from a slightly different angle, in absolute or relative angles."""
