"""Downloading the files that people attach, for the core to keep and read."""

import asyncio
import re

import aiohttp
from yarl import URL

from adapters.slack import canvas, wire
from adapters.slack.api import TRANSFER, Api, Json, proxy_for
from adapters.slack.canvas_links import may_follow
from adapters.slack.directory import Directory
from adapters.slack.refusals import Refused
from adapters.slack.settings import SlackSettings
from crows.port import Attachment, Core, CrowsError, TryLater, most_file_bytes, run_reader, take_file

_AT_ONCE = 3  # of one message's files, since each is held in memory
_REDIRECTS = 3
_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.I)
_NAMING_SECONDS = 2
_NO_SCOPE = "Slack would not hand it over. Give the app the `files:read` scope, and reinstall it."
_NOT_SHARED = "It is not shared here. Choose Share in the canvas, pick this conversation, and hand it over again."
_TRY_AGAIN = "Slack did not send it. Please try again."


def is_slacks(url: URL, api_url: URL) -> bool:
    """Whether the bot token may go there. A file's address can be anyone's, as for a shared Google document."""
    on_slack = url.scheme == "https" and url.port == 443 and f".{url.host}".endswith(".slack.com")
    return not url.user and (
        on_slack or (url.scheme, url.host, url.port) == (api_url.scheme, api_url.host, api_url.port)
    )


def name_of(file: Json) -> str:
    if _is_canvas(file):  # whose `name` has underscores for spaces
        return f"{wire.decode(file.get('title') or '', {}) or 'Canvas'}.md"
    return file.get("name") or file.get("title") or "file"


def _is_canvas(file: Json) -> bool:
    return file.get("filetype") in ("quip", "canvas") or file.get("mimetype") == "application/vnd.slack-docs"


def _too_large(most: int) -> CrowsError:
    return CrowsError(f"It is over {most:,} bytes (limits.document_bytes).")


class Downloads:
    def __init__(
        self,
        core: Core,
        api: Api,
        session: aiohttp.ClientSession,
        settings: SlackSettings,
        directory: Directory | None = None,
    ) -> None:
        self._core = core
        self._api = api
        self._session = session
        self._settings = settings
        self._directory = directory

    async def take_all(self, files: list[Json], channel: str = "") -> tuple[Attachment, ...]:
        slots = asyncio.Semaphore(_AT_ONCE)

        async def in_turn(file: Json) -> Attachment:
            async with slots:
                return await self.take(file, channel)

        return tuple(await asyncio.gather(*map(in_turn, files)))

    async def take(self, file: Json, channel: str) -> Attachment:
        """One that cannot be had comes back with its fault. `channel` is where it was handed over."""
        try:
            if "linked_by" in file:
                file = await self._follow(file, channel)
            elif file.get("file_access") == "check_file_info" or "url_private" not in file:
                file = await self._describe(file)
            data = await (self._read_canvas(file) if _is_canvas(file) else self._download(file))
        except CrowsError as error:
            fault = str(error)
        except Refused as error:
            fault = _NO_SCOPE if error.code == "missing_scope" else f"Slack would not hand it over ({error.code})."
        except TimeoutError:
            fault = "Slack took too long to send it. Please try again."
        except (TryLater, aiohttp.ClientError, OSError, ValueError):
            fault = _TRY_AGAIN
        else:
            return await take_file(self._core, name_of(file), data)
        return Attachment(name=name_of(file), text="", material=True, fault=fault)

    async def _describe(self, file: Json) -> Json:
        about: Json = (await self._api.call("files.info", {"file": file["id"]}))["file"]
        return about

    async def _follow(self, link: Json, channel: str) -> Json:
        try:
            about = await self._describe(link)
        except Refused as error:
            if error.code in ("file_not_found", "not_visible", "access_denied"):
                raise CrowsError(_NOT_SHARED) from None
            raise
        if not may_follow(link, about, channel):
            raise CrowsError(_NOT_SHARED)
        return about

    async def _read_canvas(self, file: Json) -> bytes:
        data = await self._fetch(file)
        if _WEB_PAGE.match(data) and b"quip-canvas" not in data:
            await self._describe(file)  # it may be the sign-in page, and Slack refuses this to a token that gets that
        if len(data) > (most := most_file_bytes(self._core)):  # its stated size is not that of its HTML
            raise _too_large(most)
        html = data.decode(errors="replace")
        names = await self._directory.names(canvas.people_in(html), _NAMING_SECONDS) if self._directory else {}
        return (await run_reader(self._core, canvas.as_markdown, html, names)).encode()

    async def _download(self, file: Json) -> bytes:
        data = await self._fetch(file)
        # Slack answers a token that may not read files with its sign-in page, and status 200. So a page of another
        # size than was stated counts only if Slack, asked with that token, says that the file is one.
        doubtful = _WEB_PAGE.match(data) and len(data) != file.get("size")
        if doubtful and (await self._describe(file)).get("filetype") != "html":
            raise CrowsError(_NO_SCOPE)
        return data

    async def _fetch(self, file: Json) -> bytes:
        if (file.get("size") or 0) > (most := most_file_bytes(self._core)):
            raise _too_large(most)
        # For a PDF, `url_private` redirects to another domain.
        url = URL(file.get("url_private_download") or file.get("url_private", ""))
        headers = {"Authorization": f"Bearer {self._settings.bot_token.get_secret_value()}"}
        for _ in range(_REDIRECTS):
            if not is_slacks(url, URL(self._settings.api_url)):
                raise CrowsError("It is not stored in Slack. Upload a copy, or paste its text.")
            async with self._session.get(
                url, headers=headers, allow_redirects=False, proxy=proxy_for(str(url)), timeout=TRANSFER
            ) as got:
                if got.status in (301, 302, 303, 307, 308):
                    url = url.join(URL(got.headers.get("Location", "")))
                    if "redir" in url.query:  # where the sign-in page would lead back to
                        break
                    continue
                if got.status in (404, 410):
                    raise CrowsError("It is no longer in Slack.")
                if got.status != 200:
                    raise CrowsError(_NO_SCOPE if got.status in (401, 403) else _TRY_AGAIN)
                try:
                    return await got.content.readexactly(most + 1)
                except asyncio.IncompleteReadError as whole:
                    return whole.partial
        raise CrowsError(_NO_SCOPE)
