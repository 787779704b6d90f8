"""The assembled result of a parse."""

from dataclasses import dataclass
from typing import Any

from .events import Citation, Diagnostic


@dataclass(frozen=True)
class ToolCall:
    """A call. `arguments` is JSON text, which in an unfinished call stops short."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Message:
    """Everything that a parser has made of the output so far."""

    reasoning: str | None
    content: str | None
    tool_calls: list[ToolCall]
    unfinished: list[ToolCall]
    citations: list[Citation]
    diagnostics: list[Diagnostic]
    finish_reason: str

    def to_dict(self) -> dict[str, Any]:
        """The same fields as plain JSON values."""
        return {
            "reasoning": self.reasoning,
            "content": self.content,
            "tool_calls": [dict(vars(call)) for call in self.tool_calls],
            "unfinished": [dict(vars(call)) for call in self.unfinished],
            "citations": [_citation_to_dict(citation) for citation in self.citations],
            "diagnostics": [diagnostic._asdict() for diagnostic in self.diagnostics],
            "finish_reason": self.finish_reason,
        }


def _citation_to_dict(citation: Citation) -> dict[str, Any]:
    sources = [
        {"tool_call_id": call_id, "result_indices": list(indices)}
        for call_id, indices in citation.sources
    ]
    return citation._asdict() | {"sources": sources}
