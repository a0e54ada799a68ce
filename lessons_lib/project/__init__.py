"""Chapter 15's project: streets as pixels, a detector that learns from them, and four briefs."""

from lessons_lib.detector.model import Detector, train
from lessons_lib.detector.settings import Settings
from lessons_lib.project.brief import check, measure
from lessons_lib.project.camera import streets
from lessons_lib.project.customers import CUSTOMERS
from lessons_lib.project.pictures import mistakes, show

__all__ = [
    "CUSTOMERS",
    "Detector",
    "Settings",
    "check",
    "measure",
    "mistakes",
    "show",
    "streets",
    "train",
]
