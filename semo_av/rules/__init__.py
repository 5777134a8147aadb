"""The rule language: reading, checking, scoring and fitting rule sets."""
