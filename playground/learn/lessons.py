"""The guided lessons, stored as data."""

import json

from playground.model.assets import ASSETS


def load_lessons() -> list[dict[str, object]]:
    """Each has its `work`, `notes` at some steps, and a `question` on what a step emits."""
    lessons = json.loads((ASSETS / "lessons.json").read_text("utf-8"))
    for lesson in lessons:
        work = lesson["work"]
        work["source"] = json.dumps(work.pop("chunks"), ensure_ascii=False)
        work["tools"] = json.dumps(work["tools"], indent=2) if "tools" in work else None
    return list(lessons)
