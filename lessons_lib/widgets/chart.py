"""Axes for a widget's panel."""

from lessons_lib.drawing.chart import Chart

__all__ = ["Chart"]
