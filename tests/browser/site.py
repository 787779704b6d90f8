"""Build the static site, and serve it as a plain host would, on a free loopback port."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playground.site.writing import write_site

SUB_PATH = "/someone/a-site/"


def built_site(folder):
    """The first build on a machine downloads Pyodide and the libraries into the user's cache."""
    write_site(str(folder), lambda _: None)
    return folder


class Files(SimpleHTTPRequestHandler):
    def send_head(self):
        path = self.path.partition("?")[0].removeprefix(SUB_PATH)
        self.server.requests.append(path)
        if self.server.refuses(path):
            return None  # The connection closes with no answer.
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        return super().send_head()

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH))

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """The site is at `url`, which ends in a slash, and `requests` lists the paths asked for.

    A request gets no answer if `refuses(path)` is true. That function may also wait, to delay it.
    Paths are relative to `url`, so one that starts with a slash lies outside the site.
    """

    request_queue_size = 256  # The page asks for all its modules at once.

    def __init__(self, folder, handler):
        super().__init__(("127.0.0.1", 0), partial(handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.requests = []
        self.refuses = lambda path: False


@contextmanager
def hosting(folder, handler=Files):
    with Host(folder, handler) as host:
        Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
