"""From a student's file to their marks."""
