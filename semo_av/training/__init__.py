"""Fitting sources, rules and fusion weights to labelled trials."""
