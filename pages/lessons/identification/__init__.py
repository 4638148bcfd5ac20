"""Identification: two robots that need the same torques, and an experiment that finds what the torques do reveal."""
