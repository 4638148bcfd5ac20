"""The mechanisms on the pages, each as a model for the one engine."""
