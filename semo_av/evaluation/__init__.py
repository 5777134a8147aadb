"""Corpora, person-independent folds and metrics."""
