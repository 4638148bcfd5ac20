"""The SCARA: what its controller can leave out, and when its links may be taken as rigid."""
