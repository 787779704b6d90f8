"""The Learn tab's requests."""

from playground.learn import gallery
from playground.learn.formats import format_page
from playground.learn.lessons import load_lessons
from playground.learn.translate import translate
from playground.model.errors import InputError
from playground.service.hosting import check_tokenizer
from playground.ui.requests import Answer, answer, read

_MESSAGE = {
    "formats": list,
    "reasoning": str,
    "content": str,
    "calls": str,
    "tokenizer": str | None,
}
_FIELDS = {"view": str, "name": str, **_MESSAGE}


def answer_learn_request(request: str, *, public: bool) -> str:
    return answer(lambda: _view(request, public))


def _view(request: str, public: bool) -> Answer:
    fields = read(request, _FIELDS, "view")
    view, name = fields.pop("view"), fields.pop("name", "")
    if view == "index":
        return {"lessons": load_lessons(), "gallery": gallery.listing()}
    if view == "format":
        return format_page(name)
    if view == "exhibit":
        return gallery.exhibit(name)
    if view == "translate":
        check_tokenizer(fields.get("tokenizer"), public=public)
        return {"translations": translate(**{"formats": [], **fields})}
    raise InputError(f"Unknown view {view!r}.")
