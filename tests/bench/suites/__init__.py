"""One module for each suite; each has `measure(options, report)`."""
