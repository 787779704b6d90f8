"""What a template makes of one request, as plain values that can leave a worker."""

from typing import TypedDict

from playground.templates.losses import Loss, losses_in
from playground.templates.prompts import ChatRequest, render_prompt
from playground.templates.template import ChatTemplate, TemplateError


class Study(TypedDict):
    # The fields of `Prompt`, or `None` if the template refuses the request.
    prompt: tuple[str, str] | None
    # The fields of each `Loss`.
    losses: list[tuple[str, str, str]]


def study(template: ChatTemplate, request: ChatRequest) -> Study:
    try:
        prompt = render_prompt(template, request)
    except TemplateError as refusal:
        remedy = "Change the request to suit the template, or serve the model with another."
        refused = Loss("template_refuses", str(refusal), remedy)
        return {"prompt": None, "losses": [refused]}
    return {"prompt": prompt, "losses": [*losses_in(template, request)]}
