"""The platform. It drops connections before and after taking a post, and keeps what it was given."""

from contextlib import nullcontext
from dataclasses import dataclass

from crows.port import Board, Card, Note, Post, Receipt, TryLater, Undeliverable, Upload


def is_result(view):
    return isinstance(view, Note) and view.footer.startswith(("✅", "📝"))


@dataclass
class Message:
    post: Post
    """As it stands after any edits."""
    at: float
    file: Upload | None = None


class Chat:
    pace = 0

    def __init__(self, dice, clock, on_show):
        self.dice, self.clock, self.on_show = dice, clock, on_show
        self.messages = []
        self.takes_files = dice.random() < 0.85
        self.unread = set()  # the channels that hold a message which the app has not been given

    @property
    def notes(self):
        return [one for one in self.messages if isinstance(one.post.view, Note) and not one.file]

    @property
    def uploads(self):
        return [one for one in self.messages if one.file]

    @property
    def open_cards(self):
        return [one.post.view for one in self.messages if isinstance(one.post.view, Card) and one.post.view.open]

    @property
    def rows(self):
        [board] = [one.post.view for one in self.messages if isinstance(one.post.view, Board)]
        return board.rows

    def fits(self, post):
        return True

    def working(self, activity):
        return nullcontext()

    def behind(self):
        return self.unread

    async def _maybe_fail(self, odds=0.06):
        await self.dice.dawdle()
        if self.dice.random() < odds:
            raise TryLater("429 or 5xx", self.dice.choice([None, 1]))

    def _receipt(self, number):
        return Receipt(str(number), f"sim:{number}")

    def _take(self, post, file=None):
        self.messages.append(Message(post, self.clock.now(), file))
        return self._receipt(len(self.messages) - 1)

    async def send(self, post):
        await self._maybe_fail()
        self.on_show(post.view)
        receipt = self._take(post)
        await self._maybe_fail()
        return receipt

    async def edit(self, message, post):
        await self._maybe_fail()
        self.on_show(post.view)
        self.messages[int(message)].post = post

    async def find(self, post):
        await self._maybe_fail()
        return next((self._receipt(n) for n, one in enumerate(self.messages) if one.post.key == post.key), None)

    async def send_file(self, post, file):
        await self._maybe_fail(0.2)
        if not self.takes_files:
            raise Undeliverable("the app may not upload here")
        receipt = self._take(post, file)
        await self._maybe_fail(0.2)
        return receipt

    async def find_file(self, post, file):
        return await self.find(post)
