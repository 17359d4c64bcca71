"""The `famex` command. Its subcommands load Scrapy only when they run, so that help is quick."""

import gc
import re
from collections.abc import Callable
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from famex_scrapy.errors import NO_PARQUET, FamexError, OptionError
from famex_scrapy.options import Options
lazy from famex_scrapy.cli.crawl import crawl_sites
lazy from famex_scrapy.cli.extract import extract_files
lazy from famex_scrapy.cli.output import Output
lazy from famex_scrapy.cli.spider import Scope
lazy from famex_scrapy.cli.stores import LOCAL_FILES, forget_hosts, list_sites

_Command = Callable[..., Any]
# Pages leave few cycles behind. At Python's own threshold, the collector takes 5% of the time.
_YOUNG_OBJECTS = 20_000
_ESCAPES = {"\\n": "\n", "\\t": "\t"}
_OUTPUT = click.option(
    "-o",
    "--output",
    default="-",
    metavar="PATH",
    help="A .jsonl, .csv or .parquet file, or a folder for Markdown files."
    " Default: JSON Lines on standard output.",
)
_FORMATS = click.Choice(["jsonl", "csv", "parquet", "markdown"])
_TO = click.option("--to", type=_FORMATS, help="The output's format, if its name doesn't tell.")
_JOBS = "Use this many processes. Each host's pages go to one of them."
_STRICT = click.option("--strict", is_flag=True, help="Exit with 3 if a site needs a look.")
_QUIET = click.option("-q", "--quiet", is_flag=True, help="Show no progress or summary.")


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _shared_flags(command: _Command) -> _Command:
    """Add the output's flags, and one for each option."""
    defaults = Options()
    for option in reversed(fields(Options)):
        if option.name == "fields":  # the command has no items of its own to fill
            continue
        flag, default = _flag(option.name), getattr(defaults, option.name)
        text = f"{option.metadata['meaning']}: {option.metadata['check'].allowed}."
        shown = ",".join(default) if isinstance(default, tuple) else repr(default)
        text += f" Default: {shown}." if default else ""
        if isinstance(default, bool):
            flag = f"{flag}/--no-{flag[2:]}"
            text = f"{option.metadata['meaning']}. Default: {'on' if default else 'off'}."
        command = click.option(flag, default=None, help=text)(command)
    return _OUTPUT(_TO(_QUIET(_STRICT(command))))


def _options(flags: dict[str, Any], to: str) -> dict[str, Any]:
    given = {name: value for name, value in flags.items() if value is not None}
    for escape, character in _ESCAPES.items():
        if "separator" in given:
            given["separator"] = given["separator"].replace(escape, character)
    try:
        formats = Options.read(given, _flag).formats
    except OptionError as error:
        raise click.UsageError(str(error)) from None
    return given | {"formats": [*formats, "markdown"]} if to == "markdown" else given


def _format_of(output: str, to: str | None) -> str:
    suffix = Path(output).suffix.lower()
    if (to or suffix[1:]) == "parquet" and not find_spec("pyarrow"):
        raise click.UsageError(NO_PARQUET)
    if to == "parquet" and output == "-":
        raise click.UsageError("Parquet needs a file: add -o FILE.")
    if to == "markdown" and output == "-":
        raise click.UsageError("Markdown needs a folder: add -o FOLDER.")
    if to or output == "-" or suffix in {".jsonl", ".jl", ".ndjson"}:
        return to or "jsonl"
    if suffix in {".csv", ".parquet"}:
        return suffix[1:]
    if not suffix or output.endswith("/") or Path(output).is_dir():
        return "markdown"
    problem = f"{output} is no .jsonl, .csv or .parquet file and no folder."
    raise click.UsageError(f"{problem} Name its format with --to.")


def _compiled(_: click.Context, __: click.Parameter, given: list[str]) -> list[re.Pattern[str]]:
    try:
        return list(map(re.compile, given))
    except re.error as error:
        raise click.BadParameter(f"{error.pattern!r} is no regular expression: {error}") from None


_PATTERNS: dict[str, Any] = {"multiple": True, "metavar": "RE", "callback": _compiled}


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (FamexError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="famex-scrapy")
def main() -> None:
    """Get every page's clean body text, with no selectors to write."""
    gc.set_threshold(_YOUNG_OBJECTS)


@main.command("crawl")
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), help="Stop after this many pages.")
@click.option("--allow", **_PATTERNS, help="Follow only links that match this regex. Repeatable.")
@click.option("--deny", **_PATTERNS, help="Follow no link that matches this one. Repeatable.")
@click.option("-s", "--set", multiple=True, metavar="NAME=VALUE", help="A Scrapy setting.")
@_shared_flags
def _crawl(urls: tuple[str, ...], output: str, to: str | None, quiet: bool, **flags: Any) -> None:
    """Crawl sites politely, staying on each and obeying its robots.txt. A URL may be a sitemap."""
    strict = flags.pop("strict")
    settings, scope = flags.pop("set"), Scope(*map(flags.pop, Scope._fields))
    for setting in settings:
        if "=" not in setting:
            raise click.UsageError(f"-s takes NAME=VALUE, not {setting!r}.")
    to = _format_of(output, to)
    options = _options(flags, to)
    overrides = dict(setting.split("=", 1) for setting in settings)
    raise SystemExit(
        crawl_sites(urls, scope, options, overrides, Output(output, to, quiet=quiet, strict=strict))
    )


@main.command("extract")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("-j", "--jobs", type=click.IntRange(1, 256), default=1, help=_JOBS)
@_shared_flags
def _extract(paths: tuple[Path, ...], jobs: int, output: str, to: str | None, **flags: Any) -> None:
    """Extract saved pages: HTML and MHTML files, folders of them, WARC and WACZ files."""
    to, quiet, strict = _format_of(output, to), flags.pop("quiet"), flags.pop("strict")
    if Path(output).resolve() in {path.resolve() for path in paths if path.is_file()}:
        raise click.UsageError(f"The output would overwrite the input {output}.")
    options = _options(flags, to)
    raise SystemExit(
        extract_files(paths, jobs, options, Output(output, to, quiet=quiet, strict=strict))
    )


@main.command()
@click.argument("store")
def sites(store: str) -> None:
    """List the hosts that a store knows. STORE is an SQLite file or a redis:// URL."""
    for line in list_sites(store):
        click.echo(line)


@main.command()
@click.argument("store")
@click.argument("hosts", metavar="HOST...", nargs=-1, required=True)
def forget(store: str, hosts: tuple[str, ...]) -> None:
    """Make a store learn hosts anew. It keeps which pages it has seen."""
    for host in forget_hosts(store, hosts):
        click.echo(f"{host or LOCAL_FILES} will be learned anew.")
