"""Reading a whole bug report."""
