"""The web app: a folder for each page, on shared parts. README.md gives the map. Nothing here is public API."""
