"""The machinery of a course. It holds no lesson: those are the folders in solutions/source."""
