"""Chat templates with random markers and layouts, one family of call syntaxes at a time."""

import json

SHAPES = [
    ("<{}>", "</{}>"),
    ("<|{}|>", "<|/{}|>"),
    ("<|{}_begin|>", "<|{}_end|>"),
    ("[{}]", "[/{}]"),
    ("<<{}>>", "<</{}>>"),
    ("«{}»", "«/{}»"),
    ("@@{}@@", "@@end_{}@@"),
    ("⟦{}⟧", "⟦{}_over⟧"),
    ("<{}:", ":{}>"),
    ("#{}#", "#no{}#"),
]
NAME = "{{ call.function.name }}"
ARGUMENTS = "{{ call.function.arguments | tojson }}"
RAW = "{{ value if value is string else value | tojson }}"


def text(literal):
    return "{{ " + json.dumps(literal, ensure_ascii=False) + " }}" if literal else ""


def each_call(body, between=""):
    joined = "{% if not loop.last %}" + text(between) + "{% endif %}"
    return "{% for call in message.tool_calls %}" + body + joined + "{% endfor %}"


def each_argument(body):
    return "{% for key, value in call.function.arguments.items() %}" + body + "{% endfor %}"


class Style:
    def __init__(self, rng):
        self.rng = rng
        self.shape = rng.choice(SHAPES)
        self.line = rng.choice(["", "\n"])

    def word(self):
        return "".join(self.rng.choice("bdfgklmprv") + self.rng.choice("aeiou") for _ in range(3))

    def pair(self):
        word = self.word()
        return tuple(side.format(word) for side in self.shape)

    def token(self):
        return self.pair()[self.shape == ("<{}:", ":{}>")]

    def around(self, inside, line=None):
        opener, closer = self.pair()
        line = self.line if line is None else line
        return text(opener + line) + inside + text(line + closer)

    def maybe_wrapped(self, calls):
        return self.around(calls) if self.rng.random() < 0.5 else calls

    def envelope(self):
        name, arguments = self.rng.choice([("name", "arguments"), (self.word(), self.word())])
        fields = [f'"{name}": "{NAME}"', f'"{arguments}": {ARGUMENTS}']
        self.rng.shuffle(fields)
        inside = ", ".join(fields)
        if self.rng.random() < 0.2:
            inside = '"type": "function", "function": ' + text("{") + inside + text("}")
        if self.rng.random() < 0.3:
            inside = '"ref": "{{ call.id }}", ' + inside
        return text("{") + inside + text("}")

    def counter(self):
        return self.rng.choice(["", "", ' n="{{ loop.index }}"', ' id="{{ call.id }}"'])


def json_in_tags(style):
    return style.maybe_wrapped(each_call(style.around(style.envelope()), style.line))


def json_after_marker(style):
    return each_call(text(style.token() + style.rng.choice(["", " "])) + style.envelope())


def json_array(style):
    array = "[" + each_call(style.envelope(), ", ") + "]"
    return style.rng.choice([style.around(array), text(style.token()) + array, array])


def json_lines(style):
    return style.around(each_call(style.envelope(), "\n"), "\n")


def header(style):
    gap = style.rng.choice([style.token(), "\n", " ", ": ", f"\n{style.token()}\n"])
    lead = style.rng.choice(["", "", "{{ call.id }}" + text(style.token()), "fn "])
    body = style.rng.choice([ARGUMENTS, ARGUMENTS, text("```json\n") + ARGUMENTS + text("\n```")])
    call = style.around(lead + NAME + text(gap) + body, "")
    return style.maybe_wrapped(each_call(call, style.line))


def header_with_no_closer(style):
    return each_call(text(style.token()) + NAME + text(style.token()) + ARGUMENTS, style.line)


def named_tag_around_json(style):
    tag = style.word()
    opener = f'<{tag} name="{NAME}"{style.counter()}>'
    return each_call(opener + text(style.line) + ARGUMENTS + text(f"{style.line}</{tag}>"))


def python(style):
    keyword = "{{ key }}={{ value | tojson }}{% if not loop.last %}, {% endif %}"
    call = f"{NAME}({each_argument(keyword)})"
    listed = "[" + each_call(call, ", ") + "]"
    per_call = each_call(style.around(call), style.line)
    return style.rng.choice([style.around(listed), style.around(each_call(call, "\n")), per_call])


def xml(style):
    call, argument, line = style.word(), style.word(), text(style.line)
    spell = style.rng.choice([' name="{}"', "={}", " {}", " key='{}'"]).format
    typed = " as=\"{{ 'text' if value is string else 'json' }}\"" * (style.rng.random() < 0.3)
    own = text(style.rng.choice(["", style.line]))
    tag = f"<{argument}{spell('{{ key }}')}{typed}>{own}{RAW}{own}</{argument}>{line}"
    one = f"<{call}{spell(NAME)}{style.counter()}>{line}{each_argument(tag)}</{call}>"
    per_call = each_call(style.around(one), style.line)
    return style.rng.choice([style.maybe_wrapped(each_call(one, style.line)), per_call])


def key_and_value_tags(style):
    line = text(style.line)
    argument = style.around("{{ key }}", "") + line + style.around(RAW, "") + line
    name = style.rng.choice([NAME, style.around(NAME, ""), NAME + text(style.token())])
    call = style.around(name + line + each_argument(argument), "")
    return style.maybe_wrapped(each_call(call, style.line))


def tags_named_by_key(style):
    call = style.word()
    argument = "<{{ key }}>" + RAW + "</{{ key }}>" + text(style.line)
    one = f'<{call} name="{NAME}">' + text(style.line) + each_argument(argument) + f"</{call}>"
    return style.maybe_wrapped(each_call(one, style.line))


FAMILIES = [
    json_in_tags,
    json_after_marker,
    json_array,
    json_lines,
    header,
    header_with_no_closer,
    named_tag_around_json,
    python,
    xml,
    key_and_value_tags,
    tags_named_by_key,
]


def random_template(rng, family):
    """Its source, and whether it has a thinking block. History is the prompt plus the output."""
    style = Style(rng)
    start, stop, line = style.token(), style.token(), style.line
    opener, closer = style.pair()
    thinking = rng.choice(["none", "by the model", "by the prompt"])
    block = text(opener + line) + "{{ message.reasoning_content }}" + text(line + closer + line)
    if thinking != "by the prompt":
        block = ("{% if message.reasoning_content %}" + block + "{% endif %}") * (
            thinking != "none"
        )
    content = "{{ message.content }}"
    content = style.around(content) if rng.random() < 0.3 else content
    calls = "{% if message.content %}" + text(line) + "{% endif %}" + family(style)
    source = (
        "{% for message in messages %}"
        + (text(start) + "{{ message.role }}" + text("\n"))
        + ('{% if message.role == "assistant" %}' + block)
        + ("{% if message.content %}" + content + "{% endif %}")
        + ("{% if message.tool_calls %}" + calls + "{% endif %}")
        + ("{% else %}{{ message.content }}{% endif %}" + text(stop + line))
        + "{% endfor %}{% if add_generation_prompt %}"
        + text(f"{start}assistant\n" + (opener + line) * (thinking == "by the prompt"))
        + "{% endif %}"
    )
    return source, thinking != "none"
