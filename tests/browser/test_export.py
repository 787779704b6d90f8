import json


def test_an_export_is_previewed_copied_and_downloaded_in_the_browser(app, download):
    app.paste(["[f(x=", '"<b>é</b>")]'])
    app.click("Export")
    app.settle("export-text")
    app["export"].get_by_label("Case", exact=True).check()
    shown = app.text("export-text")
    assert json.loads(shown)["chunks"] == ["[f(x=", '"<b>é</b>")]']
    app.click("Copy the export")
    assert app.page.evaluate("navigator.clipboard.readText()") == shown
    saved = download(app.page.get_by_role("button", name="Download", exact=True))
    assert saved == ("builtin_pythonic.jsonl", shown.encode())
