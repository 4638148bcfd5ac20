"""The mechanisms on the pages, each as a model for the one engine.

May import: the core, `constraints`, `control`, `rigid_body`, `robots`, `urdf`.
"""
