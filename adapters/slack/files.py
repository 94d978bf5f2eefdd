"""Downloading the files that people attach, and uploading ours."""

import asyncio
import json
import re

import aiohttp
from yarl import URL

from adapters.slack.api import CALL_SECONDS, Api, Json, Refused, proxy_for
from adapters.slack.settings import SlackSettings
from crows.port import Attachment, Core, CrowsError, Place, TryLater

_REDIRECTS = 3
_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.I)
_NO_SCOPE = "Slack would not hand it over. Give the app the `files:read` scope, and reinstall it."
_TRY_AGAIN = "Slack did not send it. Please try again."


def is_slacks(url: URL, api_url: URL) -> bool:
    """Whether the bot token may go there. A file's address can be anyone's, as for a shared Google document."""
    on_slack = url.scheme == "https" and url.port == 443 and f".{url.host}".endswith(".slack.com")
    return not url.user and (
        on_slack or (url.scheme, url.host, url.port) == (api_url.scheme, api_url.host, api_url.port)
    )


class Files:
    def __init__(self, core: Core, api: Api, session: aiohttp.ClientSession, settings: SlackSettings) -> None:
        self._core = core
        self._api = api
        self._session = session
        self._settings = settings

    async def read(self, files: list[Json]) -> tuple[tuple[Attachment, ...], str]:
        """Those that could be read, and a line for the person on each of the others."""
        results = await asyncio.gather(*map(self._read, files))
        faults = [result for result in results if isinstance(result, str)]
        return tuple(result for result in results if isinstance(result, Attachment)), "\n".join(faults)

    async def _read(self, file: Json) -> Attachment | str:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                if file.get("file_access") == "check_file_info" or "url_private" not in file:
                    file = (await self._api.call("files.info", {"file": file["id"]}))["file"]
                data = await self._download(file)
            return Attachment(name=file.get("name") or "file", text=self._core.decode(data))
        except CrowsError as error:
            fault = str(error)
        except Refused as error:
            fault = _NO_SCOPE if error.code == "missing_scope" else f"Slack would not hand it over ({error.code})."
        except (TryLater, aiohttp.ClientError, OSError, ValueError):
            fault = _TRY_AGAIN
        return f"I could not read {file.get('name') or 'the file'}. {fault}"

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        slot = await self._api.call("files.getUploadURLExternal", {"filename": name, "length": len(data)})
        url = slot["upload_url"]
        try:
            async with asyncio.timeout(CALL_SECONDS), self._session.post(url, data=data, proxy=proxy_for(url)) as sent:
                sent.raise_for_status()
        except (aiohttp.ClientError, OSError) as error:
            raise TryLater(f"Slack did not take the file ({type(error).__name__})") from None
        where = {"channel_id": place.channel} | ({"thread_ts": place.thread} if place.thread else {})
        await self._api.call("files.completeUploadExternal", {"files": json.dumps([{"id": slot["file_id"]}]), **where})

    async def _download(self, file: Json) -> bytes:
        url = URL(file.get("url_private", ""))
        headers = {"Authorization": f"Bearer {self._settings.bot_token.get_secret_value()}"}
        for _ in range(_REDIRECTS):
            if not is_slacks(url, URL(self._settings.api_url)):
                raise CrowsError("It is not stored in Slack. Upload a copy, or paste its text.")
            async with self._session.get(url, headers=headers, allow_redirects=False, proxy=proxy_for(str(url))) as got:
                if got.status in (301, 302, 303, 307, 308):
                    url = url.join(URL(got.headers.get("Location", "")))
                    continue
                if got.status != 200:
                    raise CrowsError(_NO_SCOPE if got.status in (401, 403) else _TRY_AGAIN)
                try:
                    data = await got.content.readexactly(self._core.file_bytes + 1)
                except asyncio.IncompleteReadError as whole:
                    data = whole.partial
            # Slack answers a token that may not read files with its sign-in page, and status 200.
            if _WEB_PAGE.match(data) and len(data) != min(file.get("size", 0), self._core.file_bytes + 1):
                break
            return data
        raise CrowsError(_NO_SCOPE)
