"""A chat template of our own, with markers that no built-in format has."""

TERN = """\
{%- if tools %}<turn>tools
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}</turn>{% endif %}
{%- for message in messages %}<turn>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<act>
{{- {"name": call.function.name, "arguments": call.function.arguments} | tojson }}</act>
{%- endfor %}</turn>
{%- endfor %}
{%- if add_generation_prompt %}<turn>assistant
{% endif %}"""
