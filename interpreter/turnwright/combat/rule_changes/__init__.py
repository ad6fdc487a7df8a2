"""Carrying a fight over to other rules."""
