"""The published studies: their figures, ours beside them, and the scoreboard that ranks both."""
