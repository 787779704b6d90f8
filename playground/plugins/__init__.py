"""Packs the built-in parser as a plugin that a real server loads. See docs/plugins.md."""
