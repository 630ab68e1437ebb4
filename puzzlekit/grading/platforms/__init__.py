"""The files of Canvas, Moodle, Blackboard and nbgrader: downloads in, and gradebooks out."""
