"""What is said about a wrong function: how its result differs, and the mistake behind that."""
