"""Shapes and plots that several scenes share. No Streamlit calls, and no physics."""
