"""Replies that only one person sees. They go out beside the acknowledgement, which cannot wait for them."""

import uuid
from collections.abc import Iterator

from adapters.slack import blocks, limits
from adapters.slack.api import Api, Json, Refused
from adapters.slack.chores import Chores
from crows.port import Note, Part, Person, Place, Reply, split_markdown

_RESPONSE_URL_USES = 5
_ROWS_KEPT = 2_000
_LOSS = "A private reply was lost."


class Whispers:
    def __init__(self, api: Api, chores: Chores) -> None:
        self._api = api
        self._chores = chores
        self._shown: dict[str, Json] = {}  # by the id of each row of buttons, since Slack gives no private reply back

    def tell(
        self, place: Place, person: Person, markdown: str, response_url: str | None = None, *, typed: str = ""
    ) -> None:
        """`typed` is what the person wrote in a form, to be given back under the reply."""
        address = {"channel": place.channel, "user": person.id} | ({"thread_ts": place.thread} if place.thread else {})
        self._chores.start(self._send(markdown, response_url, address, typed), _LOSS)

    def respond(self, response_url: str, markdown: str) -> None:
        """Reply where the app cannot post."""
        self._chores.start(self._send(markdown, response_url, None), _LOSS)

    def spend(self, row: str, response_url: str) -> None:
        """Take a row of buttons off a private reply."""
        if message := self._shown.pop(row, None):
            message["blocks"] = [block for block in message["blocks"] if block.get("block_id") != row]
            if message["blocks"]:
                self._chores.start(self._api.respond(response_url, message, replace=True), "Spent buttons still show.")

    async def _send(self, reply: str, response_url: str | None, address: Json | None, typed: str = "") -> None:
        notes = list(_split(reply, typed))
        for count, note in enumerate(notes):
            url = response_url if count < _RESPONSE_URL_USES or address is None else None
            given_back = typed if note is notes[-1] else ""
            try:
                await self._show(_render(note, given_back), url, address)
            except Refused as error:
                if url is None and error.code not in blocks.ERRORS:  # a response URL gives no reason to go by
                    raise
                await self._show(_render(note, given_back, formatted=False), url, address)

    async def _show(self, message: Json, response_url: str | None, address: Json | None) -> None:
        for block in message["blocks"]:
            if "block_id" in block:
                self._shown[block["block_id"]] = message
                if len(self._shown) > _ROWS_KEPT:
                    del self._shown[next(iter(self._shown))]
        if response_url:
            try:
                await self._api.respond(response_url, message)
                return
            except Refused:
                if address is None:
                    raise
        if address:
            await self._api.call("chat.postEphemeral", message | address, patient=True)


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
