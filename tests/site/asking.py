"""Sends requests as the page does, through whichever transport it has."""

import json

from playwright.sync_api import expect

_ASK = """async ([name, fields]) => {
  const main = document.querySelector("script[type=module][src$='main.js']").src;
  const { post } = await import(new URL("../page/server.js", main));
  return (await post(name, JSON.parse(fields))).text();
}"""


def answer_text(page, name, fields):
    return page.evaluate(_ASK, [name, json.dumps(fields)])


def ask(page, name, /, **fields):
    """The last line of the answer."""
    return json.loads(answer_text(page, name, fields).split("\n")[-2])


def await_python(page, stage="ready"):
    expect(page.get_by_test_id("python")).to_have_attribute("data-stage", stage)
