"""The local web application: live sessions, review of results, and the rule editor."""
