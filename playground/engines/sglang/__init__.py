"""SGLang's tool and reasoning parsers."""
