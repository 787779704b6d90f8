"""What differs when a live stream goes from the browser. `tests/browser` has the rest."""

from tests.playground.live.scripted_server import scripted_server
from tests.site.asking import ask


def test_a_key_follows_no_redirect_and_the_refusal_says_what_the_server_must_allow(app):
    with scripted_server([307, "{}"], [200]) as server:
        live = {"source": "server", "mode": "chat", "model": "m", "messages": "Hi", "key": "sk-1"}
        error = ask(app.page, "live", live={**live, "url": server.url}, settings={})["error"]
    assert [path for path, _, _ in server.requests] == ["/v1/chat/completions"]
    assert "(CORS), must not redirect them" in error
