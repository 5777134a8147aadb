"""What users type and we store: manifests, sheets, annotations, transcripts and versioned documents."""
