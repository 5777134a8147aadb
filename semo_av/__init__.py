"""Which emotion each person expresses in a recording, when, and why."""
