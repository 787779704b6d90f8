"""The parsers that can be stepped through, a folder for each. `registry.py` lists them."""
