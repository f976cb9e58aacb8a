"""Inputs and outputs: finding and opening files, their layouts and formats, and reading results."""
