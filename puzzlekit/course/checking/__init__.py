"""Exercises, and how a learner's answer to one is checked."""
