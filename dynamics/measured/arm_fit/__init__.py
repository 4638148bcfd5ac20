"""Which base parameters made this log of an arm? `columns` finds the angles and torques, and `fit` does the rest."""
