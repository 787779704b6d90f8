"""What every server's adapter needs. It travels in the plugin, as the adapter does.

Code that travels imports only the standard library, the core, this package and its server. It
names the first two of ours with `from parsers…` or `from playground…`, which packing rewrites.
"""
