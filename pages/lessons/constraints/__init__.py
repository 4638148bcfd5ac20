"""Joints and constraints: ten mechanisms behind one choice."""
