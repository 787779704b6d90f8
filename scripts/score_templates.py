"""Infers a format from each distinct `.jinja` file under some folders, and counts the outcomes."""

import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from playground.model.errors import InputError
from playground.templates.inference import infer
from playground.templates.template import ChatTemplate


def main(folders: list[str]) -> None:
    paths = [path for folder in folders for path in sorted(Path(folder).rglob("*.jinja"))]
    distinct = {path.read_text(encoding="utf-8").strip(): path for path in reversed(paths)}
    if not distinct:
        sys.exit("Name one or more folders that hold .jinja files.")
    outcomes: Counter[str] = Counter()
    seconds = []
    for path in sorted(distinct.values()):
        outcome, detail, spent = _score(path)
        outcomes[outcome] += 1
        seconds.append(spent)
        print(f"{outcome:9} {path} {detail}")
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    print(f"CPU time: median {median(seconds):.2f} s, longest {max(seconds):.2f} s")


def _score(path: Path) -> tuple[str, str, float]:
    start = time.process_time()
    try:
        result = infer(ChatTemplate(path.read_text(encoding="utf-8")))
    except InputError as error:
        return "refused", str(error), time.process_time() - start
    detail = result["summary"] if result["outcome"] == "unproven" else result["format"] or ""
    return result["outcome"], detail, time.process_time() - start


if __name__ == "__main__":
    main(sys.argv[1:])
