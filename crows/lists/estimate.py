"""What a list is likely to cost, worked out from its text before any model has seen it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from crows.agent.showing import share_of, shown_chars
from crows.agent.tools.paging import LONGEST_PAGE
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.domain.spend.ledger import money
from crows.engine.tx import Db
from crows.events.people import Attachment
from crows.lists.picking.events import PART
from crows.lists.reading import Reading
from crows.lists.triage import SHOWN_IN_TRIAGE
from crows.models.profile import Profile, build_profile
from crows.settings import Role
from crows.wording import count

_TOKENS_AN_ITEM = 2500
"""What each item of `work.confirm_above` may take, before its list counts as a large one."""
_OUTPUT_PRICE = 5
"""The usual price of a token that is written, in tokens that are read."""
_PAGE = 500
"""The tokens of the text in a picture."""
_QUOTED = 0.1
"""How much is written to pick the tasks out of a text, as a share of that text."""

# In characters, as prompts cut text.
_LABEL, _SMALL_TITLE, _SAMPLE = 80, 400, 600
_PICTURE = 1500
_TOOLS_OFFERED = 4
_SENTENCE, _MOST_SENTENCES = 80, 8


@dataclass(frozen=True)
class _Frame:
    """The tokens of each call besides people's text: instructions, forms and examples, and a usual answer."""

    triage: int
    drawing: int
    work: int
    tool: int
    review: int
    result: int
    picking: int
    verdict: int = 30


_LARGE = _Frame(triage=1200, drawing=700, work=600, tool=90, review=580, result=250, picking=1100)
_SMALL = _Frame(triage=850, drawing=1050, work=150, tool=0, review=600, result=120, picking=280)


class _Read(NamedTuple):
    shown: float
    """The tokens of the files in a task's prompt."""
    pages: list[float]
    """The tokens of each further page that it is likely to read."""
    is_whole: bool
    """Whether it gets all of some file."""


@dataclass(frozen=True)
class Estimate:
    items: int
    tokens: int
    dollars: float | None
    readers: int
    """How many of the items are expected to read an attached file, and not only be shown its opening."""

    def is_large(self, db: Db) -> bool:
        """Whether the list has too many items to start unasked, or costs what that many would."""
        most = db.settings.work.confirm_above
        return self.items > most or self.tokens > most * _TOKENS_AN_ITEM

    @property
    def cost(self) -> str:
        rounded = round(self.tokens, 2 - len(str(self.tokens)))
        return f"roughly {rounded:,} tokens ({'cost unknown' if self.dollars is None else money(self.dollars)})"

    def __str__(self) -> str:
        reading = f", with {self.readers:,} reading what is attached" if self.readers else ""
        return f"{count(self.items, 'item')} will take {self.cost}{reading}."


def estimate_list(db: Db, nest: int, reading: Reading, files: Sequence[Attachment] = ()) -> Estimate:
    """Count triage, checks, one piece of work and one review for each item. Repeated items count once."""
    tasks = list(dict.fromkeys((entry.title, entry.notes) for entry in reading.items))
    roles: tuple[Role, ...] = ("triage", "worker", "reviewer")
    triage, worker, reviewer = (build_profile(db.settings.model.of(role)) for role in roles)
    crew, frame = workers(db, nest), _frame(worker)
    background = _tokens("\n".join(reading.context)[: worker.sizes.background])
    opening = frame.work + sum(_own_words(c) + frame.tool * _TOOLS_OFFERED for c in crew) / len(crew)
    charge = _frame(reviewer).review + _own_words(roster.first(db, "reviewer"))
    material = [_read_of(files, " ".join(task), len(tasks), worker) for task in tasks]
    worked = reviewed = 0.0
    for (title, notes), (shown, pages, _) in zip(tasks, material, strict=True):
        task, pages = _tokens(title) + _tokens(notes) + background, pages[: db.settings.work.turns - 1]
        # Each page takes a turn, and every later turn is sent that page again.
        worked += (opening + task + shown) * (len(pages) + 1) + sum(p * n for n, p in enumerate(pages[::-1], 1))
        reviewed += charge + task + frame.result + (0 if reviewer.small else shown + sum(pages))
    bills = [
        (
            triage,
            _read_in_triage(triage, tasks) + sum(_read_for_checks(triage, *task) for task in tasks),
            len(tasks) * frame.verdict,
        ),
        (worker, worked, len(tasks) * frame.result),
        (reviewer, reviewed, len(tasks) * frame.verdict),
    ]
    prices = [_price(db, *bill) for bill in bills]
    return Estimate(
        items=len(reading.items),
        tokens=round(sum(read + written for _, read, written in bills)),
        dollars=None if None in prices else sum(filter(None, prices)),
        readers=sum(read.is_whole for read in material),
    )


def estimate_picking(db: Db, texts: Sequence[str], pictures: int) -> Estimate:
    """Count one reading of each text and picture. A small model is sent its examples again with every sentence."""
    model = build_profile(db.settings.model.of("worker"))
    pictures *= model.pictures is not False
    calls = sum(ceil(len(text) / (_SENTENCE if model.small else PART)) for text in texts) + 2 * pictures
    source = sum(map(_tokens, texts)) + pictures * _PAGE
    read = source + calls * _frame(model).picking + pictures * _PICTURE
    written = source * _QUOTED + pictures * _PAGE
    return Estimate(items=0, tokens=round(read + written), dollars=_price(db, model, read, written), readers=0)


def _tokens(text: str) -> float:
    """Estimate a text's tokens: one for four ASCII characters, and more the more bytes a character has."""
    return (2 * len(text.encode(errors="replace")) - len(text)) / 4


def _frame(profile: Profile) -> _Frame:
    return _SMALL if profile.small else _LARGE


def _own_words(crow: Harness) -> float:
    return _tokens("\n".join([crow.prompt, *crow.output]))


def _read_in_triage(profile: Profile, tasks: list[tuple[str, str]]) -> float:
    batches = ceil(len(tasks) / profile.triage_batch)
    if profile.small:
        return batches * _SMALL.triage + sum(_tokens(title[:_SMALL_TITLE]) for title, _ in tasks)
    linking = sum(_tokens(title[:_LABEL]) for title, _ in tasks) if batches > 1 else 0
    shown = sum(_tokens(title[:SHOWN_IN_TRIAGE] + notes[:SHOWN_IN_TRIAGE]) for title, notes in tasks)
    return batches * _LARGE.triage + linking + shown


def _read_for_checks(profile: Profile, title: str, notes: str) -> float:
    """The tokens read to draw checks. A large model rereads a long task, and a small one is asked of each sentence."""
    if profile.small:
        asked = len(title + notes) // _SENTENCE or any(map(str.isdigit, title + notes))
        return min(asked, _MOST_SENTENCES) * _SMALL.drawing
    return _LARGE.drawing + _tokens(title + notes) if max(len(title), len(notes)) > SHOWN_IN_TRIAGE else 0


def _read_of(files: Sequence[Attachment], task: str, items: int, worker: Profile) -> _Read:
    share = max((share_of(file.name, task, items) for file in files), default=0)
    room, shown, pages, is_whole = worker.sizes.files * share, 0.0, list[float](), False
    for file in sorted(files, key=lambda file: share_of(file.name, task, items))[::-1]:
        length = shown_chars(file.text, file.kind, room)
        room, rate = room - length, _tokens(file.text[:_SAMPLE]) / max(1, len(file.text[:_SAMPLE]))
        shown += length * rate + len(file.pictures) * _PICTURE * (not worker.small)
        reads_on = share_of(file.name, task, items) == 1 and file.kind != "table" and not worker.small
        if reads_on and length < len(file.text):
            pages += [min(LONGEST_PAGE, len(file.text) - at) * rate for at in range(0, len(file.text), LONGEST_PAGE)]
        is_whole |= reads_on or length == len(file.text)
    return _Read(shown, pages, is_whole)


def _price(db: Db, profile: Profile, read: float, written: float) -> float | None:
    if profile.input_price is not None and profile.output_price is not None:
        return (read * profile.input_price + written * profile.output_price) / 1_000_000
    # A listed price reaches the rules as one rate: the worker's, for four tokens read to each one written.
    rate = db.setup.started.models.dollars_per_token
    return None if rate is None else rate * (read + written * _OUTPUT_PRICE) / (0.8 + 0.2 * _OUTPUT_PRICE)
