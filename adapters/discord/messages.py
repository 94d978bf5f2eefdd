"""Messages and reactions, as gestures. Discord has no private answer to either, so one takes another way."""

import re
from contextlib import suppress
from datetime import timedelta

import discord

from adapters.discord import mentions
from adapters.discord.background import Background
from adapters.discord.content import forwarded_text
from adapters.discord.faults import attempt
from adapters.discord.files import files_of, is_long_paste, read_files, read_paste
from adapters.discord.posts import Posts
from adapters.discord.replies import Replies
from adapters.discord.servers import Servers
from crows.port import Core, Gesture, Person, Place, Reacted, Retracted, Said, TryLater, Undeliverable

VERDICTS = {"✅": True, "👍": True, "❌": False, "👎": False}
NOBODY = Person(id="", name="")  # Discord does not say whose message was deleted
MUTED = "🔇"  # the only answer left where the bot may not post, and the person takes no DMs
FRESH_EDIT = timedelta(minutes=10)

User = discord.User | discord.Member

_VARIANT = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")


def plain_emoji(emoji: object) -> str:
    return _VARIANT.sub("", str(emoji))


def is_spoken(message: discord.Message) -> bool:
    """Whether a person wrote it."""
    human = not (message.author.bot or message.author.system or message.webhook_id)
    return human and message.type in (discord.MessageType.default, discord.MessageType.reply)


def is_just_edited(message: discord.Message) -> bool:
    """Whether an update can be its author's edit. Discord also sends one for a link's preview, a pin or a thread."""
    return message.edited_at is not None and discord.utils.utcnow() - message.edited_at < FRESH_EDIT


def _replied_to(message: discord.Message, place: Place) -> str | None:
    if message.type is discord.MessageType.reply and message.reference and message.reference.message_id:
        return str(message.reference.message_id)  # a forward has a reference too, to a message somewhere else
    # A forum post or a private thread is a nest, so only this tells the core that the message stands under an opening.
    stands_alone = isinstance(message.channel, discord.Thread) and place.thread is None
    return place.channel if stands_alone and message.id != message.channel.id else None


def _reaction_key(message: int, user: int, emoji: str) -> str:
    return f"reaction.{message}.{user}.{ord(emoji):x}"


class Messages:
    def __init__(
        self,
        client: discord.Client,
        core: Core,
        servers: Servers,
        posts: Posts,
        replies: Replies,
        background: Background,
    ) -> None:
        self._client = client
        self._core = core
        self._servers = servers
        self._posts = posts
        self._replies = replies
        self._background = background

    async def hear(self, message: discord.Message, place: Place, person: Person, *, edited: bool = False) -> None:
        """An edit has its message's key, so it counts only if the core took no notice of that message before."""
        said = await self._said(message, place, person)
        if not edited or said.to_app or self._core.is_for_flock(said):
            await self._answer(message.author, await self._with_files(said, message), message)

    async def hear_as_guest(self, message: discord.Message, place: Place) -> None:
        """For a stop whose author cannot be looked up just now. It leaves the message's own key free for later."""
        guest = Person(id=str(message.author.id), name=message.author.display_name, guest=True)
        said = await self._said(message, place, guest)
        await self._core.submit(said.model_copy(update={"key": f"{said.key}.guest"}))

    async def retract(self, place: Place, message: int) -> None:
        key, barred = f"deletion.{message}", self._posts.barred(place)
        await self._core.submit(Retracted(key=key, place=place, person=NOBODY, barred=barred, message=str(message)))

    async def react(self, place: Place, message: int, user: User, person: Person, emoji: str) -> None:
        key = _reaction_key(message, user.id, emoji)
        reacted = Reacted(
            key=f"{key}.{self._removals(key)}",
            place=place,
            person=person,
            barred=self._posts.barred(place),
            message=str(message),
            yes=VERDICTS[emoji],
        )
        await self._answer(user, reacted)

    def unreact(self, place: Place, message: int, user: int, emoji: str) -> None:
        """A reaction has no id. Counting removals makes one that is put back a new gesture, and not a redelivery."""
        if self._core.is_delivered(place.channel, str(message)):
            key = _reaction_key(message, user, emoji)
            self._core.remember(f"discord.{key}", str(self._removals(key) + 1))

    def _removals(self, key: str) -> int:
        return int(self._core.recall(f"discord.{key}") or 0)

    async def _said(self, message: discord.Message, place: Place, person: Person) -> Said:
        typed = await self._read(message, message.content)
        return Said(
            key=f"message.{message.id}",
            place=place,
            person=person,
            barred=self._posts.barred(place, under_message=True),
            at=(message.edited_at or message.created_at).timestamp(),
            message=str(message.id),
            text=typed.text,
            to_app=typed.to_app,
            reply_to=_replied_to(message, place),
            mentions=typed.mentions,
        )

    async def _read(self, message: discord.Message, text: str) -> mentions.Typed:
        return await mentions.read(text, self._client.user, message.guild, self._servers, message.mentions)

    async def _with_files(self, said: Said, message: discord.Message) -> Said:
        files, forwarded = files_of(message), forwarded_text(message)
        if said.person.guest or not (files or forwarded):
            return said
        changes: dict[str, object] = {}
        # Whom a long paste is for can only be read inside it.
        is_paste = is_long_paste(message) and (said.place.direct or self._is_nest(said.place))
        if is_paste and (paste := await read_paste(files[0], self._core)) is not None:
            typed = await self._read(message, self._with_real_mention(paste, message))
            field = "attached" if typed.to_app or said.place.direct else "text"
            changes = {field: typed.text, "to_app": typed.to_app, "mentions": typed.mentions}
        elif self._core.is_for_flock(said):
            typed = await self._read(message, forwarded)
            changes = {"attached": typed.text, "files": await read_files(files, self._core)}
        return Said.model_validate(dict(said) | changes)

    def _is_nest(self, place: Place) -> bool:
        return any(watch.channel == place.channel for watch in self._core.watched())

    def _with_real_mention(self, paste: str, message: discord.Message) -> str:
        """A client may write the mention into the file as it was shown."""
        me = message.guild.me if message.guild else self._client.user
        if me is None:
            return paste
        names = "|".join(map(re.escape, (me.display_name, me.name)))
        return re.sub(rf"(?i)\A\s*@(?:{names})(?:#\d{{4}})?(?!\w)", me.mention, paste)

    async def _answer(self, user: User, gesture: Gesture, message: discord.Message | None = None) -> None:
        """Submit a gesture. The nest's next message does not wait for a reply that is slow to go."""

        async def send(reply: str) -> None:
            if not await self._replies.answer(gesture.place, user.id, reply) and message and gesture.barred:
                with suppress(TryLater, Undeliverable):
                    async with attempt():
                        await message.add_reaction(MUTED)

        if reply := await self._core.submit(gesture):
            await self._background.start(send(reply))
