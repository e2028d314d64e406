"""Sequences and profiles to the numbers that models read."""
