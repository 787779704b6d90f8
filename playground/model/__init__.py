"""The values that every other package shares, with their limits and errors."""
