"""`make quiz`: questions on a student's own file. compose.py is where to start."""


class QuizError(Exception):
    """Why there is no quiz, or no marks, in words for the user."""
