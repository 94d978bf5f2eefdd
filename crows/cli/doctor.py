"""`crows doctor`: everything that is missing, each with its fix. It takes no lock and posts nothing."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec

from crows.agent.skills import load_skills
from crows.agent.tools.mail import SendMail
from crows.agent.tools.search import WebSearch
from crows.agent.tools.tool import ToolError
from crows.app import open_home
from crows.cli.grants import find_ungranted
from crows.cli.model_facts import examine_models
from crows.cli.soundness import as_finding, examine_database, examine_position
from crows.clock import Clock
from crows.domain.nests.nest import TERMINAL, Nest
from crows.engine.runner import JobError
from crows.engine.tx import Db
from crows.errors import CrowsError
from crows.features.vault import setup as vault
from crows.features.workshop import sandbox
from crows.features.workshop.feature import NEEDS_EXTRA
from crows.features.workshop.git import Git
from crows.features.x.tool import public_crow
from crows.installation import Home, PlatformView
from crows.platforms import installed_accounts, installed_adapters
from crows.port import Account, Finding, NotConfigured, Platform
from crows.wording import count, shorten


def doctor() -> int:
    return asyncio.run(_report(open_home()))


async def _report(home: Home) -> int:
    faults = 0
    async for finding in _examine(home):
        faults += bool(finding.fix) and not finding.optional
        mark = "ok  " if not finding.fix else "note" if finding.optional else "FIX "
        print(f"{mark} {finding.text}" + (f"\n     {finding.fix}" if finding.fix else ""), flush=True)
    print(f"\n{faults} to fix." if faults else "\nNothing needs fixing.")
    return int(faults > 0)


async def _examine(home: Home) -> AsyncIterator[Finding]:
    for finding in _examine_files(home):
        yield finding
    async for finding in examine_models(home):
        yield finding
    yield await _examine_mail(home)
    yield await _examine_search(home)
    for finding in _examine_skills(home):
        yield finding
    for finding in await _examine_servers(home) if home.settings.mcp else ():
        yield finding
    for finding in await _examine_workshop(home) if home.settings.workshop.repos else ():
        yield finding
    if home.settings.vault.payees:
        yield await vault.examine(home.settings.vault, home.path)
    try:
        for finding in examine_database(home.database):
            yield finding
        db = home.read_database()
    except CrowsError as error:
        yield as_finding(error)
        return
    for finding in examine_position(home.database, db):
        yield finding
    for name, load in installed_adapters().items():
        if name != TERMINAL:
            for finding in await _examine_platform(home, db, name, load()):
                yield finding
    for name, load in installed_accounts().items():
        if found := await _examine_account(home, db, name, load()):
            yield found
    if home.settings.owners:  # or there is no chat, and nobody who could grant
        for tool, lets in find_ungranted(home, db).items():
            text = f"No channel has the grant for {tool}, so the crows {lets} only in an owner's DM and the terminal."
            yield Finding(
                text, f"In each channel that needs it, an owner says: /crows nest grant {tool}", optional=True
            )


async def _examine_account(home: Home, db: Db, name: str, account: type[Account]) -> Finding | None:
    try:
        built = account(PlatformView(home, name, db, Clock()))
        public_crow(home.flock, home.settings)
    except NotConfigured:
        return None
    except CrowsError as error:
        return Finding(f"{name.title()}: {error}", f"Mend that, or take [{name}] out of crows.toml.")
    return await built.examine()


def _examine_files(home: Home) -> Iterator[Finding]:
    path = home.file.path
    yield Finding(f"Settings: {path if path.exists() else 'the defaults'}, and {len(home.flock)} crows.")
    written = path.read_text("utf-8") if path.exists() else ""
    named = re.search(r"""(token|key) = *["'][^"']|password|rpc_url""", written)
    holds_secrets = named or any(len(secret) > 9 and secret in written for secret in home.file.secrets)
    if holds_secrets and os.name == "posix" and path.stat().st_mode & 0o077:
        yield Finding(f"{path} holds secrets, and others can read it.", f"Run: chmod 600 {path}")


def _examine_skills(home: Home) -> Iterator[Finding]:
    skills, faults = load_skills(home.path)
    if skills:
        yield Finding(f"{count(len(skills), 'skill')}: {shorten(', '.join(skill.name for skill in skills), 400)}")
    elif not faults:
        yield Finding("There are no skills.", f"Put a skill's folder in {home.path / 'skills'}.", optional=True)
    for fault in faults:
        yield Finding(fault, f"Mend that, or move it out of {home.path / 'skills'}.")


async def _examine_mail(home: Home) -> Finding:
    smtp = home.settings.smtp
    if not smtp.host:
        fix = f"Add [smtp] to {home.file.path}, with host and sender, and for a login user and password."
        return Finding("Mail is not set up, so mail items end as drafts.", fix, optional=True)
    try:
        await asyncio.to_thread(lambda: SendMail(smtp).connect().close())
    except ToolError as error:
        return Finding(f"Mail: {error}", "Correct the host, port, security or login.")
    return Finding(f"Mail: {smtp.host} accepts a connection.")


async def _examine_search(home: Home) -> Finding:
    web = home.settings.web
    if not (web.searxng or web.brave_key):
        fix = f"Add [web] to {home.file.path}, with searxng (an address) or brave_key, or set BRAVE_API_KEY."
        return Finding("Web search is not set up.", fix, optional=True)
    try:
        await WebSearch(web).search("crows")
    except ToolError as error:
        return Finding(f"Web search: {error}", "Correct [web] in crows.toml.")
    return Finding("Web search answers.")


async def _examine_servers(home: Home) -> list[Finding]:
    from crows.agent.tools.mcp.servers import Servers

    servers, findings = Servers(home.settings.mcp, home.path / "mcp"), []
    try:
        tools = await servers.list_tools()
    finally:
        await servers.close()
    for name in home.settings.mcp:
        own = [tool for tool in tools if tool.group == name]
        named = {entry for crow in home.flock for entry in crow.tools if entry.partition("_")[0] == name}
        if name in servers.faults:
            findings.append(Finding(servers.faults[name], servers.advise(name)))
        elif not named:
            findings.append(Finding(f"No crow has the MCP server {name}.", f"Add {name} to `tools` in a crow's file."))
        elif unknown := sorted(named - {name, *(tool.name for tool in own)}):
            findings.append(Finding(f"There is no tool {unknown[0]}.", f"Use: {', '.join(t.name for t in own)}."))
        else:
            free = ", ".join(tool.name for tool in own if tool.effect == "read") or "none"
            findings.append(Finding(f"MCP server {name}: {len(own)} tools. Those that need no card: {free}."))
    return findings


async def _examine_workshop(home: Home) -> list[Finding]:
    findings = [Finding("bubblewrap works.")]
    if not await sandbox.is_available(home.path):
        text = "bubblewrap is missing or cannot run, so each command of a build needs a card."
        findings = [Finding(text, "On Linux, install bubblewrap and allow user namespaces.", optional=True)]
    for name, repo in home.settings.workshop.repos.items():
        tip, fix = "", f"Correct [workshop.repos.{name}] in crows.toml, and see that git is installed."
        with suppress(JobError):
            tip = await Git(repo.path.expanduser(), own=False).tip(repo.branch)
        findings.append(
            Finding(
                f"Repository {name}: {repo.branch} is {f'at {tip[:10]}' if tip else f'no branch at {repo.path}'}.",
                "" if tip else fix,
            )
        )
        if repo.agent and find_spec("acp") is None:
            findings.append(Finding(f"Repository {name} names a coding agent.", NEEDS_EXTRA))
    return findings


async def _examine_platform(home: Home, db: Db, name: str, platform: type[Platform]) -> list[Finding]:
    again = f"Run `crows setup {name}`."
    try:
        found = await platform.examine(PlatformView(home, name, db, Clock()))
    except NotConfigured as error:
        return [Finding(f"{name.title()} is not set up.", str(error), optional=True)]
    except CrowsError as error:
        return [Finding(str(error), again)]
    findings = [f if name in f.text.lower() else replace(f, text=f"{name.title()}: {f.text}") for f in found]
    if not any(owner.startswith(f"{name}:") for owner in home.settings.owners):
        findings.append(Finding(f"No owner is named for {name}, so nobody there can grant a tool.", again))
    for nest in db.all(Nest, "where platform = ? and parked", name):
        text = f"Work in {name} channel {nest.name or nest.channel} is parked: {nest.parked}"
        findings.append(Finding(text, "Once the app can post there again, use /crows in it.", optional=True))
    return findings
