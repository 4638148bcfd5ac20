"""The rigid body: its free spin, its tensor, that tensor in another frame, and its attitude."""
