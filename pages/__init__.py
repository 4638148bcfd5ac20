"""The web app: one short script per page, on shared parts. Nothing here is public API."""
