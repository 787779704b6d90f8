"""The APIs whose streams are typed events: Anthropic's Messages and OpenAI's Responses.

Each reader turns an event into a Chat Completions delta, and says how it breaks its protocol.
"""
