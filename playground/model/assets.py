"""Where the JavaScript, CSS and examples are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries them inside the package; a checkout keeps them beside it.
ASSETS: Path = (
    _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent / "assets"
)


def styles() -> str:
    """Every style sheet, as one."""
    return "\n".join(sheet.read_text("utf-8") for sheet in sorted((ASSETS / "css").glob("*.css")))
