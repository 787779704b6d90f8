"""Runs the parsers inside a real Ollama server."""
