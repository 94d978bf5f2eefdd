"""Turn one post into the messages that a platform can take. Of a card, only the last is ever edited."""

from collections.abc import Callable
from dataclasses import replace

from crows.events.views import MAX_PARTS, MAX_STATUS
from crows.markdown import fence, split_markdown
from crows.port import Board, Card, Note, Part, Post, Row

Fits = Callable[[Post], bool]

_FIRST_ON_A_FULL_BOARD = ("asking", "blocked", "failed", "working", "reviewing", "drafted", "yours", "queued")


def cut_to_fit(post: Post, fits: Fits) -> list[Post]:
    match post.view:
        case Note() as note if post.thread is None and not fits(post):
            # The rest goes in a thread under the first piece, which therefore has the ping and the buttons.
            note = note.model_copy(
                update={"footer": " · ".join(filter(None, ["Continued in the thread", note.footer]))}
            )
            first, *rest = _split(post, note, fits)
            return [_holding(post, note, first), *_notes(post, rest)]
        case Note() as note:
            *ahead, last = _split(post, note, fits)
            return [*_notes(post, ahead), _holding(post, note, last)]
        case Card() as card:
            # Judged at its longest, so that an edit never changes whether the details went ahead.
            if fits(_with(post, card, status="&" * MAX_STATUS, open=True, at=post.queued_at)):
                return [post]
            whole = f"{card.text}\n\n{fence(card.details)}"
            texts = split_markdown(whole, lambda text: fits(replace(post, view=Note(text=text))))
            last_piece = _with(post, card, text="The whole action is shown just above.", details="")
            return [*_notes(post, [Note(text=text) for text in texts]), last_piece]
        case Board() as board:
            return [post if fits(post) else _shorten(post, board, fits)]


def _with(post: Post, view: Note | Card | Board, **changes: object) -> Post:
    return replace(post, view=view.model_copy(update=changes))


def without_buttons(post: Post) -> Post:
    return _with(post, post.view, buttons=())


def _holding(post: Post, note: Note, body: Note) -> Post:
    return _with(post, note, text=body.text, parts=body.parts)


def _notes(post: Post, bodies: list[Note]) -> list[Post]:
    return [replace(post, key=f"{post.key}-{n}", view=body, ping=None) for n, body in enumerate(bodies)]


def _split(post: Post, note: Note, fits: Fits) -> list[Note]:
    """A note's words as bodies that each fit. Every part is in one of them, and its buttons follow its last words."""
    if not note.parts:
        texts = split_markdown(note.text, lambda text: fits(_with(post, note, text=text)))
        return [Note(text=text) for text in texts]
    if fits(post):
        return [note]

    def body(parts: list[Part]) -> Note:
        return Note(text="\n".join(part.text for part in parts), parts=tuple(parts))

    def cut(part: Part) -> list[Part]:
        *ahead, last = split_markdown(part.text, lambda text: fit([Part(text=text, buttons=part.buttons)]))
        return [*(Part(text=text) for text in ahead), Part(text=last, buttons=part.buttons)]

    def fit(parts: list[Part]) -> bool:
        return len(parts) <= MAX_PARTS and fits(_holding(post, note, body(parts)))

    groups: list[list[Part]] = []
    for part in (piece for whole in note.parts for piece in cut(whole)):
        if groups and fit([*groups[-1], part]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return [body(group) for group in groups]


def _shorten(post: Post, board: Board, fits: Fits) -> Post:
    def need(row: Row) -> int:
        return (*_FIRST_ON_A_FULL_BOARD, row.state).index(row.state)

    by_need = sorted(board.rows, key=need)

    def showing(count: int) -> Post:
        kept, rows, is_under_its_item = {row.number for row in by_need[:count]}, [], True
        for row in board.rows:
            is_under_its_item = is_under_its_item if row.depth else row.number in kept
            if row.number in kept:
                rows.append(row if is_under_its_item else row.model_copy(update={"depth": 0}))
        return _with(post, board, rows=tuple(rows), hidden=len(by_need) - count)

    low, high = 0, len(by_need)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(showing(middle)) else (low, middle - 1)
    return showing(low)
