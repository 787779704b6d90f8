"""The recording proxy, which stands between a client and its server.

This process only passes bytes on, and keeps a copy. A worker checks each reply once it has ended,
and the page has a process of its own, so that neither can delay or break a stream.
"""
