"""The USB stick that holds all that a new Pi needs, and the move to that Pi."""
