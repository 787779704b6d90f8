"""The error that every view shows to the user as it is."""


class InputError(ValueError):
    """A mistake in what the user gave us. The message is one line and names the cause."""


class NoOutputError(InputError):
    """The input is a bug report that holds nothing to run, though it can still be triaged."""


class EngineError(RuntimeError):
    """A real engine is missing, unsupported or would not start. The message is one line."""


class MissingParserError(InputError):
    """This release of an engine does not have the parser, though another may."""


class UndrivableError(EngineError):
    """Chunkscope cannot run this copy of an engine properly. That is no fault of the engine."""
