"""Write the page as static files, for a static Hugging Face Space or any other static host."""

import argparse
import shlex

from playground.cli.output import visible
from playground.cli.progress import progress_line
from playground.site.writing import write_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="a folder; an earlier build in it is replaced")


def run(args: argparse.Namespace) -> None:
    with progress_line() as progress:
        task = progress.add_task("Building the site")
        files = write_site(args.out, lambda stage: progress.update(task, description=stage))
    megabytes = sum(map(len, files.values())) / 1_000_000
    print(f"Wrote {len(files)} files, {megabytes:.1f} MB, to {visible(args.out)}. To try it, run:")
    print(f"  python -m http.server --bind 127.0.0.1 --directory {visible(shlex.quote(args.out))}")
