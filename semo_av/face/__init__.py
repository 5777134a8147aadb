"""Landmarks, identity tracking, pose-free geometry and appearance."""
