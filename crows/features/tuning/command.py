"""`tune`: start or stop a run, and put its winner on trial. All of it is for owners."""

from crows.chat.command import Call, CommandError
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.flock.trials import Trial
from crows.domain.nests.nest import is_stopped
from crows.features.tuning import promotion, runs
from crows.features.tuning.bank import Run
from crows.features.tuning.cases import find_cases
from crows.wording import count, join


def run_tune(call: Call) -> str | None:
    call.check_owner("tune a crow")
    match call.rest.lower().replace("@", "").split():
        case []:
            trials = [promotion.describe_trial(call.tx, trial) for trial in call.tx.all(Trial, "order by id")]
            return "\n".join(trials) or "Say which crow to improve from its own record: `tune Quill`."
        case ["start" | "cancel" | "trial" as what, number]:
            return _follow(call, what, int(number))
        case ["end", name, *_]:
            return _end_trial(call, _find_crow(call, name))
        case [name, *budget]:
            _offer(call, _find_crow(call, name), int(budget[1]) if budget else call.tx.settings.tuning.budget_tokens)
    return None


def _find_crow(call: Call, name: str) -> Harness:
    workers = roster.with_role(call.tx, "worker")
    if (crow := roster.find(call.tx, name)) not in workers or crow is None:
        names = join([one.name for one in workers], "or")
        raise CommandError(f'Only a crow that works items can be tuned: {names}. For a task, start with "- ".')
    return crow


def _offer(call: Call, crow: Harness, budget: int) -> None:
    tx, least = call.tx, call.tx.settings.tuning.least_cases
    if budget < 1:
        raise CommandError("The budget is a number of tokens, and at least 1.")
    if len(cases := find_cases(tx, crow.name)) < least:
        raise CommandError(
            f"{crow.name} has {count(len(cases), 'case')}, and it takes {least} to hold some out and tell a gain from "
            f"luck (tuning.least_cases). Give it more work, or add cases with `crows tune {crow.name} --add FILE`."
        )
    runs.offer(tx, call.nest.id, call.person, crow, cases, budget)


def _follow(call: Call, what: str, number: int) -> str | None:
    tx = call.tx
    run = tx.first(Run, "where id = ? and nest = ?", number, call.nest.id)
    if run is None:
        raise CommandError(f"There is no tuning {number} here.")
    if what == "cancel" and run.state == "waiting":
        runs.drop(tx, run)
        return f"Tuning {number} is dropped."
    if what == "cancel" and run.state == "running":
        runs.stop(tx, run)
    elif what != "cancel" and promotion.is_outdated(tx, run):
        raise CommandError(f"{run.crow} has changed since then. Say `tune {run.crow}` again.")
    elif what == "trial":
        return _start_trial(call, run)
    elif run.state != "waiting":
        raise CommandError(f"Tuning {number} is {run.state}.")
    elif is_stopped(tx, run.nest) or tx.first(Run, "where state = 'running'"):
        raise CommandError("The flock is stopped here, or another tuning is still running.")
    else:
        runs.start(tx, run)
    return None


def _start_trial(call: Call, run: Run) -> str:
    if not promotion.has_winner(call.tx, run):
        raise CommandError(f"Tuning {run.id} has no winner to put on trial.")
    promotion.start_trial(call.tx, run)
    return (
        f"About half of {run.crow}'s new items now go to the new version. `tune` compares the two, and "
        f"`tune end {run.crow}` ends the trial. Its card, or Ask again on it, makes it live."
    )


def _end_trial(call: Call, crow: Harness) -> str:
    trial = call.tx.first(Trial, "where crow = ?", crow.name)
    if trial is None:
        raise CommandError(f"{crow.name} is not on trial.")
    return promotion.end_trial(call.tx, trial)
