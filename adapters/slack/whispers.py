"""Replies that only one person sees. They go out beside the acknowledgement, which cannot wait for them."""

import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from adapters.slack import blocks, limits
from adapters.slack.api import Api, Json
from adapters.slack.channels import open_direct
from adapters.slack.chores import Chores
from adapters.slack.refusals import Refused
from crows.port import Note, Part, Person, Place, Reply, TryLater, split_markdown

_RESPONSE_URL_SECONDS = 30 * 60
_ROWS_KEPT = 2_000
_LOSS = "A private reply was lost."

Way = Callable[[Json], Awaitable[object]]
"""Shows a message to one person, or raises."""


class Whispers:
    def __init__(self, api: Api, chores: Chores) -> None:
        self._api = api
        self._chores = chores
        self._shown: dict[str, Json] = {}  # by the id of each row of buttons, since Slack gives no private reply back
        self._recent: dict[tuple[str, str], tuple[float, str]] = {}  # each person's latest response URL in a channel

    def keep_url(self, channel: str, user: str, response_url: str) -> None:
        """For half an hour it reaches that person there, whatever the channel's posting rules."""
        now = time.monotonic()
        self._recent = {who: kept for who, kept in self._recent.items() if kept[0] > now}
        self._recent[channel, user] = now + _RESPONSE_URL_SECONDS, response_url

    def reply(
        self, place: Place, person: Person, markdown: str, response_url: str | None = None, *, typed: str = ""
    ) -> None:
        """Answer a gesture. `typed` is what the person wrote in a form, to be given back under the reply."""
        ephemeral, direct = partial(self._ephemeral, place, person), partial(self._direct, place, person)
        ways: list[Way]
        if response_url:
            ways = [partial(self._api.respond, response_url), ephemeral, direct]
        else:  # only an ephemeral lands in the gesture's thread
            ways = [ephemeral, *self._recent_way(place, person), direct]
        self._chores.start(self._send(markdown, ways, typed), _LOSS)

    def respond(self, response_url: str, markdown: str) -> None:
        """Reply where there is no nest, and the app cannot post."""
        self._chores.start(self._send(markdown, [partial(self._api.respond, response_url)]), _LOSS)

    async def tell(self, place: Place, person: Person, markdown: str) -> None:
        """Reach somebody from a channel that takes no post."""
        others = [partial(way, place, person) for way in (self._ephemeral, self._direct)]
        await self._send(markdown, [*self._recent_way(place, person), *others])

    def spend(self, row: str, response_url: str) -> None:
        """Take a row of buttons off a private reply."""
        if message := self._shown.pop(row, None):
            message["blocks"] = [block for block in message["blocks"] if block.get("block_id") != row]
            if message["blocks"]:
                self._chores.start(self._api.respond(response_url, message, replace=True), "Spent buttons still show.")

    def _recent_way(self, place: Place, person: Person) -> list[Way]:
        expiry, url = self._recent.get((place.channel, person.id), (0, ""))
        return [partial(self._api.respond, url)] if expiry > time.monotonic() else []

    async def _ephemeral(self, place: Place, person: Person, message: Json) -> None:
        address = {"channel": place.channel, "user": person.id} | ({"thread_ts": place.thread} if place.thread else {})
        await self._api.call("chat.postEphemeral", message | address)

    async def _direct(self, place: Place, person: Person, message: Json) -> None:
        """With no buttons, which would act in the direct message's own nest."""
        body = [block for block in message["blocks"] if block["type"] != "actions"]
        about = [] if place.direct else blocks.small_print(mrkdwn=f"About <#{place.channel}>")
        channel = person.id  # for an app without `im:write`. Slack may then show it in Slackbot's messages
        with suppress(Refused):
            channel = (await open_direct(self._api, person.id)).channel
        address = {"channel": channel, "blocks": about + body}
        await self._api.call("chat.postMessage", message | address | {"unfurl_links": False, "unfurl_media": False})

    async def _send(self, reply: str, ways: Sequence[Way], typed: str = "") -> None:
        """Each piece goes by the first way that takes it. A response URL takes only five."""
        notes, (way, *others) = list(_split(reply, typed)), ways
        for note in notes:
            given_back, formatted = typed if note is notes[-1] else "", True
            while True:
                try:
                    await way(self._keep(_render(note, given_back, formatted=formatted)))
                    break
                except (TryLater, Refused) as error:
                    # A response URL gives no reason to go by, so the last way gets a plain try whatever it said.
                    if formatted and isinstance(error, Refused) and (error.code in blocks.ERRORS or not others):
                        formatted = False
                    elif others:
                        way, *others = others
                    else:
                        raise

    def _keep(self, message: Json) -> Json:
        for block in message["blocks"]:
            if "block_id" in block:
                self._shown[block["block_id"]] = message
                if len(self._shown) > _ROWS_KEPT:
                    del self._shown[next(iter(self._shown))]
        return message


def _render(note: Note, typed: str, *, formatted: bool = True) -> Json:
    message = blocks.render(note, formatted=formatted)
    for block in message["blocks"]:
        if block["type"] == "actions":
            block["block_id"] = uuid.uuid4().hex
    return message | {"blocks": message["blocks"] + blocks.given_back(typed)}


def _split(reply: str, typed: str) -> Iterator[Note]:
    """The core splits posts, but not private replies. Buttons stay with the end of their part."""

    def note(*parts: Part) -> Note:
        return Note(text="\n".join(part.text for part in parts), parts=parts)

    def fits(*parts: Part) -> bool:
        return blocks.fits(note(*parts)) and limits.within_limits(_render(note(*parts), typed)["blocks"])

    def cut(part: Part) -> list[Part]:
        *ahead, last = split_markdown(part.text, lambda text: fits(Part(text=text, buttons=part.buttons)))
        return [*(Part(text=text) for text in ahead), Part(text=last, buttons=part.buttons)]

    packed: list[Part] = []
    for part in reply.parts if isinstance(reply, Reply) else [Part(text=reply)]:
        for piece in cut(part):
            if packed and not fits(*packed, piece):
                yield note(*packed)
                packed = []
            packed.append(piece)
    yield note(*packed)
