"""index.html: the report of a whole run. Python gathers each trial's numbers, and the page compares them."""
