"""Submissions in; marks, feedback and tournaments out."""
