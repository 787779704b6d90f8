"""vLLM's tool and reasoning parsers."""
