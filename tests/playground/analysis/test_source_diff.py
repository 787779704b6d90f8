from playground.analysis.source_diff import Side, source_diff

FILLER = [f"line {number}" for number in range(9)]


def side(file, word):
    """Line 1 never runs, line 11 runs at every step, and line 21 only where the two sides part."""
    text = "\n".join([f"idle {word}", *FILLER, f"always {word}", *FILLER, f"once {word}"])
    trace = {
        "verdict": "sound",
        "message": {"finish_reason": "stop"},
        "steps": [{"lines": 0}, {"lines": 1, "delta": {"content": word}}],
        "lines": [[[file, 11]], [[file, 11], [file, 21]]],
        "code": {"functions": [{"file": file, "name": "f", "line": 1, "source": text}]},
    }
    return Side(trace, {file: text}.get)


def test_the_diff_follows_a_moved_file_and_leads_with_what_ran_where_the_releases_part():
    (diff,), is_whole = source_diff(side("a/p.py", "old"), side("b/p.py", "new"))
    assert (diff["before"], diff["after"], is_whole) == ("a/p.py", "b/p.py", True)
    assert [line for line in diff["lines"] if line[0] != " "] == [
        *("@@ -18,4 +18,4 @@", "-once old", "+once new"),
        *("@@ -8,7 +8,7 @@", "-always old", "+always new"),
    ]
