"""Turn one post into the messages that a platform can take. Of a card, only the last is ever edited."""

from collections.abc import Callable
from dataclasses import replace

from crows.events.views import MAX_STATUS
from crows.markdown import fence, split_markdown
from crows.port import Board, Card, Note, Post, Row

Fits = Callable[[Post], bool]

_FIRST_ON_A_FULL_BOARD = ("asking", "blocked", "failed", "working", "reviewing", "drafted", "yours", "queued")


def cut_to_fit(post: Post, fits: Fits) -> list[Post]:
    match post.view:
        case Note() as note if post.thread is None and not fits(post):
            # The rest goes in a thread under the first piece, which therefore has the ping and the buttons.
            note = note.model_copy(
                update={"footer": " · ".join(filter(None, ["Continued in the thread", note.footer]))}
            )
            first, *rest = split_markdown(note.text, lambda text: fits(_with(post, note, text=text)))
            return [_with(post, note, text=first), *_notes(post, rest)]
        case Note() as note:
            *ahead, last = split_markdown(note.text, lambda text: fits(_with(post, note, text=text)))
            return [*_notes(post, ahead), _with(post, note, text=last)]
        case Card() as card:
            # Judged at its longest, so that an edit never changes whether the details went ahead.
            if fits(_with(post, card, status="&" * MAX_STATUS, open=True, at=post.queued_at)):
                return [post]
            whole = f"{card.text}\n\n{fence(card.details)}"
            ahead = split_markdown(whole, lambda text: fits(replace(post, view=Note(text=text))))
            return [*_notes(post, ahead), _with(post, card, text="The whole action is shown just above.", details="")]
        case Board() as board:
            return [post if fits(post) else _shorten(post, board, fits)]


def _with(post: Post, view: Note | Card | Board, **changes: object) -> Post:
    return replace(post, view=view.model_copy(update=changes))


def _notes(post: Post, texts: list[str]) -> list[Post]:
    return [replace(post, key=f"{post.key}-{n}", view=Note(text=text), ping=None) for n, text in enumerate(texts)]


def _shorten(post: Post, board: Board, fits: Fits) -> Post:
    def need(row: Row) -> int:
        return (*_FIRST_ON_A_FULL_BOARD, row.state).index(row.state)

    by_need = sorted(board.rows, key=need)

    def showing(count: int) -> Post:
        rows = tuple(sorted(by_need[:count], key=lambda row: row.number))
        return _with(post, board, rows=rows, hidden=len(by_need) - count)

    low, high = 0, len(by_need)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(showing(middle)) else (low, middle - 1)
    return showing(low)
