"""From a whole bug report to its diagnosis."""
