"""From inputs and manifests to each recording's analysis."""
