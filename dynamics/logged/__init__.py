"""Logged flights: the record, the model that it is compared with, and checks on its frames."""
