"""Chunkscope's own parser."""
