"""The `crows` command. Each command imports what it needs, so that `--help` loads nothing heavy."""

import atexit
import errno
import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from crows.errors import CrowsError

cli = typer.Typer(
    help="A flock of AI teammates that works your to-do list.",
    epilog="Start with `crows setup model`, and then `crows give FILE` or `crows chat`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A list as text, CSV, xlsx or JSON, or - for standard input.")
]
Named = Annotated[str | None, typer.Option("--list", metavar="LIST", help="The same, as an option.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="FOLDER", help="Where the crows' files go. By default, crows-files here."),
]


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"crows {version('crows')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@cli.command()
def give(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A list; minutes, a mail or a photo to pick tasks from; or - for standard input."
        ),
    ],
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Start with no preview, and whatever the size. Approves nothing.")
    ] = False,
    json: Json = False,
    attach: Annotated[
        list[str] | None,
        typer.Option("--attach", metavar="FILE", help="A document, table or picture for the crows to read."),
    ] = None,
    out: Out = None,
) -> None:
    """Work one list here, and exit with its report."""
    from crows.cli import terminal

    raise typer.Exit(terminal.give(file, yes, json, attach or [], out))


@cli.command()
def resume(json: Json = False, out: Out = None) -> None:
    """Finish the lists that were interrupted or stopped here. It also retries their failed items."""
    from crows.cli import terminal

    raise typer.Exit(terminal.resume(json, out))


@cli.command()
def chat(out: Out = None) -> None:
    """Talk to the flock here, with every chat command."""
    from crows.cli import terminal

    raise typer.Exit(terminal.chat(out))


@cli.command()
def run() -> None:
    """Serve Slack, Discord or both."""
    from crows.cli import serving

    raise typer.Exit(serving.run())


@cli.command()
def setup(
    what: Annotated[str | None, typer.Argument(metavar="WHAT", help="slack, discord, model, mcp, x or vault.")] = None,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="After mcp, the server's name.")] = None,
) -> None:
    """Set up a chat platform, a model or an extra, step by step."""
    from crows.cli.setup import set_up

    if name and (what or "").lower() != "mcp":
        raise CrowsError("Only `crows setup mcp` takes a name.")
    set_up(what, name)


@cli.command()
def doctor() -> None:
    """Check the set-up, and say how to fix what is missing."""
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
    """Find unkept promises in chat snippets. It says for each whether its crow still owes something."""
    from crows.cli.audit import audit

    audit(file, json)


@cli.command()
def log(
    name: Annotated[str | None, typer.Argument(metavar="LIST", help="Such as L3. By default, everything.")] = None,
    named: Named = None,
    full: Annotated[bool, typer.Option("--full", help="Show prompts, drafts and verdicts whole.")] = False,
    json: Json = False,
) -> None:
    """Read the record, one event a line."""
    from crows.cli import record

    record.show_log(name or named, json, full)


@cli.command()
def replay() -> None:
    """Check the record. Its inputs go through the rules again, offline. Exits 1 on a difference."""
    from crows.cli import record

    raise typer.Exit(record.run_replay())


@cli.command()
def export(
    name: Annotated[str | None, typer.Argument(metavar="LIST", help="Such as L3. By default, the newest.")] = None,
    named: Named = None,
    kind: Annotated[str | None, typer.Option("--format", "-f", help="markdown (the default), csv or json.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file, in place of standard output.")] = None,
    json: Json = False,
) -> None:
    """Take a list and its results out."""
    from crows.cli import record

    record.export(name or named, "json" if json else kind, output)


@cli.command()
def forget(
    name: Annotated[str | None, typer.Argument(metavar="LIST", help="Such as L3.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    talk: Annotated[
        str | None, typer.Option(metavar="NEST", help="Erase this nest's conversations instead, and leave its lists.")
    ] = None,
) -> None:
    """Erase a list, or a nest's conversations, for good. A list's files and memories go with it."""
    from crows.cli import record

    record.forget(name, talk, yes)


@cli.command()
def backup(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A file, or a folder for it. By default, a dated file here.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="The same, as an option.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Write the whole home to one private archive. crows can go on running."""
    from crows.cli.backup import back_up

    back_up(file or output or ".", force)


@cli.command()
def restore(file: Annotated[Path, typer.Argument(metavar="FILE", help="What `crows backup` wrote.")]) -> None:
    """Put a backup back. What was there is set aside, and earlier approvals are void."""
    from crows.cli.backup import restore

    restore(file)


@cli.command()
def tune(
    crow: Annotated[str | None, typer.Argument(metavar="CROW")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the cost estimate. Promotes nothing.")] = False,
    budget: Annotated[int | None, typer.Option(min=1, max=999_999_999, help="The most tokens to spend.")] = None,
    add: Annotated[str | None, typer.Option(metavar="FILE", help="Only add the cases in these JSON lines.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Only drop the cases that were added from files.")] = False,
    report: Annotated[bool, typer.Option("--report", help="Only write the last run as an HTML page.")] = False,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the page goes.")] = Path("tuning.html"),
) -> None:
    """Improve a crow's harness from its own record."""
    from crows.cli import tuning

    if report + clear + bool(add) > 1:
        raise CrowsError("Give one of --add, --clear and --report at a time.")
    if report:
        tuning.report(crow, output)
    elif clear:
        tuning.clear(crow)
    elif add:
        tuning.add(crow, add)
    else:
        raise typer.Exit(tuning.tune(crow, yes, budget))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="replace")  # an emoji must not crash an ASCII pipe
    gc.set_threshold(500_000)  # at the default of 700, collecting is a tenth of the time that it takes to start
    atexit.register(gc.freeze)  # and most of the time that it takes to end
    try:
        try:
            cli()
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except CrowsError as error:
        print(f"crows: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        print(f"crows: Cannot write {error.filename or 'the output'}: the disk is full.", file=sys.stderr)
        os._exit(2)  # or Python tries the same output once more on its way out
    except Exception:
        from crows.cli.soundness import find_damage

        if (damage := find_damage()) is None:
            raise
        print(f"crows: {damage}", file=sys.stderr)
        sys.exit(2)
