"""Submissions in; marks, feedback and tournaments out. `grade.py` shows how the parts fit."""
