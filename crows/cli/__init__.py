"""The `crows` command. Each command imports what it needs, so that `--help` loads nothing heavy."""

import sys
from typing import Annotated

import typer

from crows.errors import CrowsError

cli = typer.Typer(
    help="A flock of AI teammates that works your to-do list.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

File = Annotated[str, typer.Argument(metavar="FILE", help="A plain or Markdown list, or - for standard input.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]


@cli.command()
def give(
    file: File,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Skip the size and repeat questions. Approves nothing.")
    ] = False,
    json: Json = False,
    attach: Annotated[
        list[str] | None, typer.Option("--attach", metavar="FILE", help="A text file for the crows to read.")
    ] = None,
) -> None:
    """Work one list here, and exit when every item rests."""
    from crows.cli import terminal

    raise typer.Exit(terminal.give(file, yes, json, attach or []))


@cli.command()
def resume(json: Json = False) -> None:
    """Finish the terminal lists that were interrupted."""
    from crows.cli import terminal

    raise typer.Exit(terminal.resume(json))


@cli.command()
def chat() -> None:
    """Talk to the flock here, with every chat command."""
    from crows.cli import terminal

    raise typer.Exit(terminal.chat())


@cli.command()
def run() -> None:
    """Serve Slack, Discord or both."""
    from crows.cli import serving

    raise typer.Exit(serving.run())


@cli.command()
def setup(what: Annotated[str | None, typer.Argument(metavar="[slack|discord|model]")] = None) -> None:
    """Set up a chat platform or a model, step by step."""
    from crows.cli.setup import set_up

    set_up(what)


@cli.command()
def doctor() -> None:
    """Check the settings, the model and each platform, and say how to fix what is missing."""
    from crows.cli.doctor import doctor

    raise typer.Exit(doctor())


@cli.command()
def parse(file: File, json: Json = False) -> None:
    """Show how a list is read. No model."""
    from crows.cli import lists

    lists.show_reading(file, json)


@cli.command()
def audit(
    file: Annotated[str, typer.Argument(metavar="FILE", help="JSON lines, each with an id, a crow and messages.")],
    json: Json = False,
) -> None:
    """Say for each chat snippet whether its crow still owes something that it promised."""
    from crows.cli.audit import audit

    audit(file, json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="replace")  # an emoji must not crash an ASCII pipe
    try:
        cli()
    except CrowsError as error:
        print(f"crows: {error}", file=sys.stderr)
        sys.exit(2)
