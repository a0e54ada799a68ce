"""Chapter 14: the metrics in other people's tables."""
