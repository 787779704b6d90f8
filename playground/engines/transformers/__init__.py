"""The response templates of transformers."""
