"""What a run's report opens with: the best new version, how sure its lead is, and what to do now."""

from dataclasses import dataclass
from math import comb
from typing import Any

from crows.agent.approvals.approval import Proposal, newest_for
from crows.domain.flock.trials import changed
from crows.engine.tx import Db
from crows.features.tuning.bank import Run, Standing, compare_held_out, pair_held_out, rollouts_of, tunable, variant_of

_RARE_LUCK = 0.05
_SETTINGS = {
    "temperature": "How freely it words things (temperature)",
    "max_tokens": "Its longest answer, in tokens",
    "turns": "The most steps that it takes on an item",
    "reviews": "How often its work may be sent back",
    "thread_messages": "How many earlier messages it reads",
    "excerpt_chars": "How many characters it reads of another result",
    "facts": "How many standing facts it is shown",
    "lessons": "How many lessons it is shown",
}


@dataclass(frozen=True)
class Finding:
    """One new version against the crow as it was, on the held-out cases."""

    number: int
    was: Standing
    new: Standing
    better: int
    worse: int
    """On how many cases it scored higher, and lower."""
    changes: list[str]

    @property
    def luck(self) -> float:
        """The chance of at least so many better cases between equally good versions: a one-sided sign test."""
        differing = self.better + self.worse
        return sum(comb(differing, wins) for wins in range(self.better, differing + 1)) / (1 << differing)

    @property
    def is_sure(self) -> bool:
        return self.luck <= _RARE_LUCK


def find_best(db: Db, run: Run) -> Finding | None:
    """The winner, or else the version that got as far as the held-out cases."""
    numbers = db.column("select number from variants where run = ? and number order by number", run.id)
    number = run.winner or next((one for one in numbers if rollouts_of(db, run, one, held_out=True)), None)
    if number is None:
        return None
    gains = [new.reward - was.reward for was, new in pair_held_out(db, run, number)]
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    changes = _describe_changes(run, variant_of(db, run, number).fields)
    return Finding(number, *compare_held_out(db, run, number), better, worse, changes) if gains else None


def _describe_changes(run: Run, fields: dict[str, Any]) -> list[str]:
    was, new = tunable(run.live), tunable(changed(run.live, fields))
    lines = ["Its standing instructions were rewritten."] * (was.get("prompt") != new.get("prompt"))
    lines += [f"A new rule for its results: “{rule}”" for rule in new["output"] if rule not in was["output"]]
    lines += [f"A rule was dropped: “{rule}”" for rule in was["output"] if rule not in new["output"]]
    lines += ["It has fewer tools."] * (was["tools"] != new["tools"])
    for group in ("sampling", "limits", "context"):
        for key in dict.fromkeys([*was[group], *new[group]]):
            if (before := was[group].get(key, "the default")) != (after := new[group].get(key, "the default")):
                lines.append(f"{_SETTINGS.get(key, f'{group}.{key}')}: from {before} to {after}.")
    return lines


def advise(db: Db, run: Run) -> str:
    """What to do now. Commands stand between backticks."""
    crow, again = run.crow, f"`tune {run.crow}`"
    if (card := newest_for(db, run.proposal) if run.proposal else None) is None:
        return {
            "waiting": f"It has not started. Say `tune start {run.id}` to go ahead.",
            "running": "It is still running. Write this report again once it has finished.",
            "finished": f"Nothing: {crow} stays as it is. Try {again} again once more of its work is corrected.",
        }.get(run.state, f"The run did not finish, so {crow} stays as it is. To start again, say {again}.")
    if card.verdict == "approved":
        return (
            f"Nothing: {card.by} approved the new version. While it is the last change, `flock undo {crow}` undoes it."
        )
    if db.get(Proposal, run.proposal).lapsed:
        return f"The new version was withdrawn, and can no longer be used. To start again, say {again}."
    trial = f"To try it first on about half of {crow}'s new items, say `tune trial {run.id}`."
    if card.verdict == "pending":
        return f"To use the new version, an owner says `approve {card.code}`. {trial}"
    how = f"{card.by} rejected it" if card.verdict == "rejected" else "nobody has approved it"
    return f"The new version is not in use: {how}. To be asked again, say `retry {card.code}`."
