"""Readers for other people's files. Each returns a result or raises `InputError`, and evaluates nothing."""
