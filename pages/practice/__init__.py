"""The parts of the interview page. Only the modules in `views` call Streamlit."""
