"""Homework: the questions of a course, the reports that students hand in, and the sheet of marks."""
