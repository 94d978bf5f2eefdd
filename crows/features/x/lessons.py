"""How a post did, or why a draft was rejected, as a lesson in the roost. Code words it, from no stranger's text."""

from statistics import median

from crows.agent.approvals.approval import Approval
from crows.agent.roost.memory import Memory, keep
from crows.domain.items.item import TodoList
from crows.domain.nests.nest import is_stopped
from crows.engine.rows import of_kind
from crows.engine.tx import Tx
from crows.features.x.events import PostMeasured
from crows.features.x.rows import AccountJob, OwnPost, ReadFeed, count_use, left_today, speaker
from crows.port import Metrics
from crows.wording import count, short_date, shorten

_RETRY_SECONDS = 3600
_GIVEN_UP_AFTER = 7 * 86_400
_COMPARED, _LEAST_COMPARED = 20, 3


class MeasurePost(AccountJob, kind="MeasurePost"):
    post: int


def measure_later(tx: Tx, post: OwnPost) -> None:
    tx.set_deadline("x-measure", post.id, tx.now + tx.settings.public.measure_hours * 3600)


def measure_when_due(tx: Tx, subject: int) -> None:
    """Queue the reading of a post's metrics. The deadline comes round again until an answer clears it."""
    post = tx.get(OwnPost, subject)
    if tx.now < post.at + tx.settings.public.measure_hours * 3600 + _GIVEN_UP_AFTER:
        tx.set_deadline("x-measure", post.id, tx.now + _RETRY_SECONDS)
    reading = tx.open_jobs(of_kind(MeasurePost, ReadFeed))
    left = left_today(tx, tx.now, "reads") - sum(job.brief.get("most", 1) for job in reading)
    if (
        left > 0
        and speaker(tx)
        and not is_stopped(tx, post.nest)
        and {"post": post.id} not in (job.brief for job in reading)
    ):
        tx.queue(MeasurePost(post=post.id), post.nest, rank=8)


def take_metrics(tx: Tx, event: PostMeasured) -> None:
    post, metrics = tx.get(OwnPost, tx.brief(event.job, MeasurePost).post), event.metrics
    tx.clear_deadline("x-measure", post.id)
    count_use(tx, reads=1)
    if metrics is None or (post.list and tx.get(TodoList, post.list).state == "forgotten"):
        return
    alike = f"where metrics is not null and (item is null) = ? order by id desc limit {_COMPARED}"
    earlier = [_response(one.metrics) for one in tx.all(OwnPost, alike, post.item is None) if one.metrics]
    tx.update(post, metrics=metrics)
    drew = f"{count(metrics.likes, 'like')}, {count(metrics.reposts, 'repost')} and {count(metrics.replies, 'answer')}"
    text = (
        f'On X, "{post.text}" drew {drew} from {count(metrics.views, "view")}. {_compare(_response(metrics), earlier)}'
    )
    # An answer to a stranger may echo them, so its lesson is of a kind that no turn with tools recalls.
    kind, source = "lesson" if post.item else "public", f"its metrics, {short_date(tx.now)}"
    keep(tx, Memory(nest=post.nest, kind=kind, text=text.strip(), source=source, list=post.list))


def _response(metrics: Metrics) -> int:
    return metrics.likes + metrics.reposts + metrics.replies


def _compare(response: int, earlier: list[int]) -> str:
    if len(earlier) < _LEAST_COMPARED:
        return ""
    usual = median(earlier)
    if response >= 2 * usual + 2:
        return "That is well above the usual: write more like it."
    return "That is well below the usual: try another way." if usual >= 2 * response + 2 else "That is about the usual."


def keep_correction(tx: Tx, approval: Approval, draft: str) -> None:
    text = f'Of the draft for X "{draft}", {approval.by} said: "{shorten(approval.reason, 400)}"'
    source = f"{approval.by}'s rejection of {approval.code}, {short_date(tx.now)}"
    keep(tx, Memory(nest=approval.nest, kind="public", text=text, source=source))
