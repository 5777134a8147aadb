"""Feature tables, feature selection and active learning, for a lab's own recordings."""
