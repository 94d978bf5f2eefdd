"""The reactions on open cards, read back where their events may have been missed.

A card also has buttons and a phrase, so nothing waits long for these, and a card that was not read is tried again.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from adapters.slack.api import Api
from adapters.slack.delivery import Delivery
from adapters.slack.gestures import Gestures, verdict
from adapters.slack.logs import log
from adapters.slack.refusals import Refused, Vanished
from adapters.slack.threads import Threads
from crows.port import OpenCard, TryLater, Watch

READ_SECONDS = 2
_LAST_LOOK_SECONDS = 25


class Answer(NamedTuple):
    card: str
    user: str
    emoji: str


class Answers:
    def __init__(self, api: Api, threads: Threads, gestures: Gestures, delivery: Delivery) -> None:
        self._api = api
        self._threads = threads
        self._gestures = gestures
        self._delivery = delivery
        self._unread: defaultdict[str, set[str]] = defaultdict(set)  # cards, by channel

    async def find(self, channel: str, cards: Sequence[OpenCard]) -> tuple[list[Answer], list[Answer]]:
        """The noes and the ayes. A reaction has no time, so the caller delivers them in that order."""
        self._unread[channel] -= {card.message for card in cards}
        found = [one for card in await asyncio.gather(*(self._read(channel, card) for card in cards)) for one in card]
        return [one for one in found if verdict(one.emoji) is False], [one for one in found if verdict(one.emoji)]

    async def deliver(self, channel: str, answers: Sequence[Answer]) -> None:
        for card, user, emoji in answers:
            if card in self._unread[channel]:  # or a yes would pass a no that could not be delivered
                continue
            try:
                await self._delivery.submit(channel, self._gestures.reaction(channel, card, user, emoji, sure=True))
            except TryLater as error:
                self._put_off(channel, card, error)

    async def look_again(self, watch: Watch, *, behind: bool) -> None:
        """Read the cards that were put off, and those about to close, in case the socket died in silence."""
        self._unread[watch.channel] &= {card.message for card in watch.cards}
        owed = set() if behind else self._unread[watch.channel]  # a yes comes after any missed messages
        cards = [c for c in watch.cards if c.message in owed or 0 < c.deadline - time.time() <= _LAST_LOOK_SECONDS]
        noes, ayes = await self.find(watch.channel, cards)
        await self.deliver(watch.channel, noes + ayes)

    async def _read(self, channel: str, card: OpenCard) -> list[Answer]:
        self._threads.note(channel, card.message, card.thread)
        arguments = {"channel": channel, "timestamp": card.message, "full": True}
        try:
            answer = await self._api.call("reactions.get", arguments, seconds=READ_SECONDS)
        except Vanished:
            self._threads.forget(channel, card.message)
        except Refused as error:
            log.warning("%s. A card in %s was not checked for reactions.", error, channel)
        except TryLater as error:
            self._put_off(channel, card.message, error)
        else:
            reactions = answer.get("message", {}).get("reactions", ())
            return [Answer(card.message, user, one["name"]) for one in reactions for user in one["users"]]
        return []

    def _put_off(self, channel: str, card: str, error: TryLater) -> None:
        log.info("%s. A card in %s will be checked for reactions shortly.", error, channel)
        self._unread[channel].add(card)
