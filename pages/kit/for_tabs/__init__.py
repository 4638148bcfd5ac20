"""Formulas, tables and pieces of scripts that the tabs of several lessons share."""
