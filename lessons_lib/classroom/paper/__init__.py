"""Worksheets and exams to print, with their keys."""
