"""The job that reads a nest's new messages, cheapest check first, and drafts a reply to at most one."""

from contextlib import suppress
from functools import partial

from crows.agent.context import JobContext, Unusable
from crows.agent.turn import run_turn
from crows.agent.vetting import judge_for, unasked
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.features.watching.listening import Overheard, ReadAlong, Watched
from crows.models.classifier import Choice
from crows.wording import excerpt

_SHORTEST = 15
_MOST_JUDGED = 3
_WORTH_IT = 0.6
_NEED = Choice(
    "Colleagues are chatting. Say what the first message is. Any others came after it.",
    {
        "open": "a question of knowledge or how-to, or a plain mistake, that nobody has dealt with",
        "noise": "anything else: chat, news, plans, a question only they can answer, or one that was answered",
    },
    examples=(
        ("Jo: Anyone fancy lunch at one?", "noise"),
        ("Sam: How do I freeze the top row in a spreadsheet?", "open"),
        ("Jo: Is it affect or effect here?\nSam: Effect, it's the noun.", "noise"),
        ("Sam: The client signed this morning!", "noise"),
        ("Jo: No idea what a 401 error means, and I'm stuck.", "open"),
        ("Sam: Who has the key to the store room?", "noise"),
    ),
)


async def read_along(ctx: JobContext, brief: ReadAlong) -> Watched:
    fliers = [crow for crow in workers(ctx.db, ctx.job.nest) if crow.is_at_least("flier")]
    # One that names a person is that person's to answer. Questions come first, and then the newest.
    worth = [one for one in brief.overheard if len(one.said.text) >= _SHORTEST and not one.said.mentions]
    for heard in sorted(worth, key=lambda one: ("?" not in one.said.text, -one.id))[:_MOST_JUDGED] if fliers else ():
        talk = _with_what_followed(heard, brief)
        if (await ctx.classify(talk, {"need": _NEED}))["need"]["open"] >= _WORTH_IT:
            crow = await _pick(ctx, talk, fliers)
            memories = await ctx.roost.recall(ctx.job.nest, heard.said.text, crow.context)
            values, judge = {"talk": talk, "memories": memories}, partial(judge_for(ctx, crow).remark, talk)
            turn = unasked(ctx, crow, "features/watching/speak.j2", values, judge).but(in_voice=True)
            with suppress(Unusable):  # it has nothing that can be posted
                drafts, recalled = (await run_turn(ctx, turn)).drafts, [memory.id for memory in memories]
                return Watched(job=ctx.job.id, overheard=heard.id, crow=crow.name, drafts=drafts, recalled=recalled)
            break
    return Watched(job=ctx.job.id)


def _with_what_followed(heard: Overheard, brief: ReadAlong) -> str:
    near = (heard.said.place.thread, heard.said.message)
    talk = [one.said for one in brief.overheard if one.id >= heard.id and one.said.place.thread in near]
    return "\n".join(f"{said.person.name}: {excerpt(said.text, 600)}" for said in talk[:5])


async def _pick(ctx: JobContext, talk: str, fliers: list[Harness]) -> Harness:
    if len(fliers) == 1:
        return fliers[0]
    jobs = {chr(ord("a") + place): crow.job for place, crow in enumerate(fliers[:26])}
    odds = (await ctx.classify(talk, {"who": Choice("Say which kind of work this calls for.", jobs)}))["who"]
    return fliers[list(jobs).index(max(odds, key=odds.__getitem__))]
