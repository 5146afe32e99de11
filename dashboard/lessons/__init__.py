"""Lessons: text files of steps, whose numbers and answers come from the engine."""
