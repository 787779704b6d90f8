"""The language that formats are defined in. Start at `language.py`, which lists its keys.

A definition is a JSON value. `extending` fills in what it inherits, `checking` refuses a mistake,
and `reading` compiles the rest to a `Format` through the functions in `syntax/`.
"""
