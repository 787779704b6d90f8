"""Generates cases, runs them on an engine, and groups and shrinks those that fail."""
