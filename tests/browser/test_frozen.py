"""What the page of an earlier release stored or shared, and what its HTTP API took and gave.

The samples are in `tests/frozen`. Each `shown` is what that release's page showed for its sample.
"""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SERVER_CALLS, Playground
from tests.frozen.surface import FROZEN, keys_of, sample

HTTP_API = sample("api-v1-http.json")
PUT_ITEMS = "(items) => { localStorage.clear(); Object.assign(localStorage, items); }"
PUT_TEXTS = """(texts) => new Promise((resolve) => {
  indexedDB.open("chunkscope.v2").onsuccess = ({ target }) => {
    const transaction = target.result.transaction("texts", "readwrite");
    const table = transaction.objectStore("texts");
    for (const [key, text] of Object.entries(texts)) table.put(text, key);
    transaction.oncomplete = () => resolve();
  };
})"""


def names(pattern):
    return sorted(path.name for path in FROZEN.glob(pattern))


def assert_shows(app, shown, error=""):
    assert app.text("error") == error
    assert {name: app[name].input_value() for name in shown["values"]} == shown["values"]
    assert {name: app.text(name) for name in shown["texts"]} == shown["texts"]


@pytest.mark.parametrize("name", names("storage-v1-*.json"))
def test_a_stored_session_opens_whole(visit, url, name):
    stored = sample(name)
    app = visit(url, storage=stored["storage"])
    assert_shows(app, stored["shown"])
    assert ("not a live model" in app.text("notes")) == ("replay" in name)
    if "my_text" in stored:
        app.click("Back to my text")
        app.settle()
        assert_shows(app, stored["my_text"])


def test_a_stored_history_and_a_downloaded_run_open_whole(context, url):
    stored = sample("storage-v2-history.json")
    page = context.new_page()  # A tab that has been used would go back to its own work.
    page.goto(urljoin(url, "chunkscope/icon.svg"))
    page.evaluate(PUT_ITEMS, stored["storage"])
    app = Playground(page, url)
    assert_shows(app, stored["shown"])
    app.page.evaluate(PUT_TEXTS, stored["texts"])
    for place, run in enumerate(stored["runs"]):
        app.click("History")
        row = app["runs"].get_by_role("listitem").nth(place)
        assert row.get_by_label("Name").input_value() == run["name"]
        row.get_by_role("button").first.click()
        expect(app["input"]).to_have_value(run["shown"]["values"]["input"])
        app.settle()
        assert_shows(app, run["shown"], run["error"])
    app.upload((FROZEN / "run-v1.json").read_bytes())
    expect(app["input"]).to_have_value(sample("run-v1.json")["source"])
    app.settle()
    assert_shows(app, stored["runs"][0]["shown"])


def test_a_stored_theme_and_message_to_translate_are_kept(visit, url):
    app = visit(url, storage=sample("storage-v1-own.json")["storage"])
    assert "dark" in app.page.locator("body").get_attribute("class").split()
    app.open_tab("Learn")
    app.page.get_by_role("radiogroup", name="Learn").get_by_label("Translate").check()
    expect(app["translations"]).to_contain_text("[THINK]Which port?[/THINK]Ahoy.[TOOL_CALLS]moon")
    assert not app.page.get_by_role("checkbox", name="harmony").is_checked()


def test_a_link_with_a_definition_opens_whole(visit, url):
    link = sample("link-v1-custom.json")
    assert_shows(visit(url + link["fragment"]), link["shown"])


def test_a_link_with_an_engine_asks_for_its_parsers_and_opens_at_its_step(app):
    """This server has no vLLM, so the trace that the link had when it was made stands in."""
    link = sample("link-v1-engine.json")
    answer = {"trace": sample("trace-v1-linked.json")}
    app.page.route(SERVER_CALLS, lambda route: route.fulfill(json=answer))
    with app.page.expect_request(SERVER_CALLS):
        app.page.evaluate("(fragment) => { location.hash = fragment; }", link["fragment"])
    app.settle()
    assert_shows(app, link["shown"])
    parsers = [app[name].input_value() for name in ("tool-parser", "reasoning-parser")]
    assert parsers == ["hermes", "qwen3"]


def test_every_stored_trace_steps_to_its_message(app):
    for name in names("trace-v*.json"):
        trace = sample(name)
        with app.page.expect_response(SERVER_CALLS):
            app.upload((FROZEN / name).read_bytes())
        app.settle()
        app.press("End")
        assert (app.status, app.step) == ("current", len(trace["steps"])), name
        message = trace["message"]
        calls = [f"{call['name']} {call['arguments']}" for call in message["tool_calls"]]
        for text in filter(None, [message["reasoning"], message["content"], *calls]):
            assert text in app.text("client-message"), name


@pytest.mark.parametrize("name", HTTP_API)
@pytest.mark.not_on_site(reason="It has no HTTP API.")
def test_an_endpoint_keeps_its_parameters_and_json_keys(client, name):
    released = HTTP_API[name]
    parameters = [
        [each["parameter_name"], each["parameter_has_default"], each["parameter_default"]]
        for each in client.view_api(return_format="dict")["named_endpoints"][name]["parameters"]
    ]
    assert parameters[: len(released["parameters"])] == released["parameters"]
    assert set(released["keys"]) <= keys_of(client.predict(**released["arguments"], api_name=name))
