"""What comes out of marking: the sheet of grades, the feedback and the class report."""
