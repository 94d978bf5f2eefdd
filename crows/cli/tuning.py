"""`crows tune`: add cases, run a tuning in the terminal nest, or write its report."""

import asyncio
import uuid
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from crows.agent.approvals.approval import newest_for
from crows.app import REGISTRY, App, open_home
from crows.cli.lists import read_text
from crows.cli.process import INTERRUPTED, console, first_to_end, run_app, start
from crows.cli.terminal import open_terminal, press
from crows.domain.nests.nest import TERMINAL
from crows.engine.inbox import leave_request
from crows.errors import CrowsError
from crows.features.tuning.bank import Run
from crows.features.tuning.cases import Checks, Written
from crows.features.tuning.report import write_report
from crows.features.tuning.runs import NEEDS_EXTRA
from crows.installation import Home
from crows.port import Commanded
from crows.settings_file import explain
from crows.wording import count, join


def _find_crow(home: Home, name: str | None) -> str:
    workers = [crow.name for crow in home.flock if crow.role == "worker" and crow.status == "active"]
    for worker in workers:
        if worker.casefold() == (name or "").casefold():
            return worker
    raise CrowsError(f"Name a crow that works items: {join(workers, 'or')}.")


def report(name: str | None, output: Path) -> None:
    home = open_home()
    db, crow = home.read_database(), name and _find_crow(home, name)
    run = db.first(Run, "where job is not null and crow = coalesce(?, crow) order by id desc", crow)
    if run is None:
        raise CrowsError(f"{crow or 'No crow'} has {'not ' * bool(crow)}been tuned yet. Run `crows tune CROW`.")
    try:
        output.write_text(write_report(db, run), "utf-8")
    except OSError as error:
        raise CrowsError(f"Cannot write {output}: {error.strerror}.") from None
    print(output)


def _read_cases(home: Home, file: str) -> list[str]:
    cases = []
    for number, line in enumerate(read_text(file, home.settings.limits).split("\n"), 1):
        try:
            case = Written.model_validate_json(line) if line.strip() else None
        except ValidationError as error:
            raise CrowsError(f"{file}, line {number}: {' '.join(explain(error, Written)).strip()}") from None
        if case and not (case.corrections or case.accepted or case.checks != Checks()):
            raise CrowsError(f"{file}, line {number}: a case needs corrections, accepted or checks, to be scored by.")
        cases += [case.model_dump_json()] if case else []
    if not cases:
        raise CrowsError(f"{file} is empty. Each line is a case, as JSON.")
    return cases


def add(name: str | None, file: str) -> None:
    home = open_home()
    crow, cases = _find_crow(home, name), _read_cases(home, file)
    asyncio.run(leave_request(home.database, REGISTRY, {"crow": crow, "cases": cases}))
    console.print(f"{crow} has {count(len(cases), 'case')} from that file. `crows tune {crow}` uses them.")


def clear(name: str | None) -> None:
    home = open_home()
    crow = _find_crow(home, name)
    asyncio.run(leave_request(home.database, REGISTRY, {"crow": crow}))
    console.print(f"{crow} has no cases from files now. Its own record still counts.")


def tune(name: str | None, yes: bool, budget: int | None) -> int:
    crow = _find_crow(open_home(), name)
    if find_spec("gepa") is None:
        raise CrowsError(NEEDS_EXTRA)

    async def main(app: App) -> int:
        terminal, db = open_terminal(app), app.db
        await start(app)
        known, text = (
            db.value("select max(id) from runs") or 0,
            f"tune {crow}" + (f" budget {budget}" if budget else ""),
        )
        reply = await app.loop.submit(
            Commanded(key=uuid.uuid4().hex, place=terminal.place, person=terminal.person, text=text)
        )
        if (run := db.first(Run, "where id > ?", known)) is None:
            raise CrowsError(str(reply))
        estimate = run.question.removesuffix(" Go ahead?")
        if not (yes or terminal.interactive):
            await press(app, terminal, f"tune cancel {run.id}")
            raise CrowsError(f"{estimate} Add --yes to go ahead.")
        if yes:
            console.print(estimate)
            if refusal := await press(app, terminal, f"tune start {run.id}"):
                raise CrowsError(refusal)

        def over() -> bool:
            asking = db.rows("select 1 from approvals where verdict = 'pending' and nest = ? and proposal", run.nest)
            return db.get(Run, run.id).state not in ("waiting", "running") and not (app.busy or asking)

        app.scope.first_list = 1 + (db.value("select max(id) from lists") or 0)
        async with app.working({TERMINAL: terminal}) as tasks:
            await first_to_end(tasks, terminal.serve(), app.loop.until(over))
        card = newest_for(db, db.get(Run, run.id).proposal)
        if card is not None and card.verdict in ("undelivered", "expired"):
            console.print(f"To decide later, run `crows chat` and say `retry {card.code}`.")
        return {"failed": 1, "running": INTERRUPTED}.get(db.get(Run, run.id).state, 0)

    return run_app(main)
