"""Asking resolvers for the evidence that undecided claims lack."""
