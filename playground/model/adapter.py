"""What an engine supplies so that its server can run the built-in parser."""

from abc import ABC, abstractmethod
from pathlib import Path

from parsers.inspection import Format

# A plugin's parsers are named with this and their format's name.
PLUGIN_PREFIX = "chunkscope_"


class Adapter(ABC):
    """In each method, `path` is the plugin's Python file. With no `format`, none was chosen."""

    # The package that travels in the plugin. Its `register` is given the catalog's entries.
    package: str
    # Modules of the server, which the plugin's file must not be named after.
    taken_names: tuple[str, ...] = ()

    @abstractmethod
    def flags(self, path: Path, parser: str, format: Format | None) -> list[str]:
        """The words that start the server with the parsers named `parser`."""

    def environment(self, path: Path) -> dict[str, str]:
        """The variables that the server needs in order to find the plugin."""
        return {}

    def files_beside(self, path: Path) -> dict[Path, str]:
        """The other files that it needs for that, with their text."""
        return {}

    def serves(self, format: Format, version: str) -> bool:
        """Whether a real server of that release would run the plugin for the format's models."""
        return True

    def caveats(self, format: Format | None) -> list[str]:
        """A sentence for each thing that the server's own wiring prevents."""
        return []
