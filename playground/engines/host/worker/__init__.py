"""What runs inside an engine's own interpreter.

These modules import only the standard library, their engine and each other (relatively), because
Chunkscope is not installed there. `protocol.py` describes what each engine provides.
"""
