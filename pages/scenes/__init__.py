"""Per page: its controls, and what the stage draws for their values. No Streamlit calls, and no physics."""
