"""llama.cpp's server, which takes its parser from the chat template."""
