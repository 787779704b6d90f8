"""The page as static files, with this package running in a web worker in place of a server.

The browser imports `worker`, so this file must lead to nothing that builds the site.
"""
