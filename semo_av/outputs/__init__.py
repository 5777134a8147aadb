"""Tables, reports, annotation formats and overlay videos."""
