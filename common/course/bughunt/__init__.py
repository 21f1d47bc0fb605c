"""Personal bug hunts: a working kernel with one seeded bug, which a student names and fixes.

kernels.py has the working kernels, mutations.py the bugs that each can have, and deck.py their
order for a seed. checker.py has the grader prove each bug, and judge each fix. hunt.py is the file
that a student gets, and lines.py marks the line that they name. classroom/hunt*.py deal and grade.
"""


class HuntError(Exception):
    """Its text is for the user, and says what to do."""
