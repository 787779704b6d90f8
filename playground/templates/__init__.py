"""Chat templates: rendering one, and the format that it writes.

A template is someone else's program, and may never end. Nothing here has a time limit or starts a
process, so that it also runs in a browser. The service calls it in a worker.
"""
