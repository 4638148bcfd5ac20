"""Readers for other people's tables and URDF files. Each returns a result or raises `InputError`, and evaluates
nothing.

May import: the core, `rigid_body`, `robots`.
"""
