"""The semo-av command."""
