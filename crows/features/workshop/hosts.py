"""A build and its tasks as hosts: where they differ from an ordinary item."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from crows.agent.approvals.approval import Approval
from crows.agent.approvals.wishes import Wish
from crows.agent.context import JobContext
from crows.agent.host import AskFirst, Gate, Run
from crows.agent.tools.actions import Action
from crows.agent.tools.tool import Toolbox
from crows.domain.flock import roster
from crows.domain.items.item import ACTIVE, FINISHED, Item, enter
from crows.domain.items.needs import waiting_on
from crows.domain.items.trail import add_step, trail
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.moves import UseTool
from crows.events.people import Person
from crows.features.workshop import building, joining, planning, tools
from crows.features.workshop.build import PERMISSION, RUNS, UseInWorktree, build_of
from crows.features.workshop.context import BuildContext
from crows.features.workshop.events import CraftDue
from crows.features.workshop.steps import block_if_untied
from crows.murders.acting import ItemHost
from crows.murders.claim import release
from crows.murders.resting import block
from crows.wording import join

WISHES = (
    Wish("propose_plan", "build this plan"),
    Wish(PERMISSION, "give its coding agent a permission"),
    *(Wish(tool, "run this") for tool in RUNS),
    Wish(tools.ListCode.name, "list the repository's files"),
    Wish(tools.SearchCode.name, "search the repository"),
    *(
        Wish(kind.name, f"{verb} a file", lambda file: f"called {file['path']}")
        for verb, kind in (
            ("read", tools.ReadCode),
            ("write", tools.WriteCode),
            ("change", tools.EditCode),
            ("delete", tools.DeleteCode),
        )
    ),
)
_FACTS = ToolFacts(effect="files", group="", needs_grant=False)


class _WorkshopHost(ItemHost):
    brief = UseInWorktree
    kinds: Sequence[Any]
    take_check: Callable[[Tx, Item, Action], None]

    def step(self, tx: Tx) -> None:
        """Record that a step is due. It waits for the other rules of this input, which may yet change the plan."""
        enter(tx, self.row, "working")
        tx.record(CraftDue(item=self.row.id))

    def tools(self, db: Db, crow: str) -> Mapping[str, ToolFacts]:
        return dict.fromkeys(["propose_plan", PERMISSION, *RUNS, *(kind.name for kind in self.kinds)], _FACTS)

    def toolbox(self, ctx: JobContext) -> Toolbox:
        return {kind.name: kind(BuildContext(**vars(ctx))) for kind in (*self.kinds, tools.Check)}

    def gate(self, tx: Tx, call: UseTool) -> Gate:
        if call.tool in RUNS and not tx.setup.started.sandbox:
            return AskFirst("There is no sandbox here, so it runs with all of crows' own access.")
        nestling = call.tool != "check" and not roster.named(tx, self.row.holder).is_at_least("fledgling")
        return AskFirst() if nestling or call.tool == "propose_plan" else Run()

    def has_standing_grant(self, db: Db, action: Action) -> bool:
        return False

    def runs_once(self, action: Action) -> bool:
        return action.state == "approved" and action.tool in RUNS  # an edit can be made again

    def resume(self, tx: Tx, action: Action) -> None:
        self.take_check(tx, self.row, action) if action.tool == "check" else super().resume(tx, action)


class BuildHost(_WorkshopHost):
    kinds, reply_purpose, take_check = tools.READING, "for a new plan", staticmethod(joining.take_check)

    def approved(self, tx: Tx, action: Action, approval: Approval) -> None:
        if action.tool != "propose_plan":
            self.proceed(tx)
            return
        tx.update(action, state="ran")
        if not block_if_untied(tx, self.row, build_of(tx, self.row)):
            planning.start_building(tx, self.row, action)

    def note(self) -> str:
        return "its tasks are being built" if self.row.state == "queued" and self.row.post else super().note()

    def seats(self, db: Db) -> int:
        return db.settings.workshop.builders

    def explain_wait(self, db: Db, unmet: list[Item]) -> str:
        if unmet[0].list == self.row.list:
            return super().explain_wait(db, unmet)
        stuck = next((task for task in unmet if task.block != "dependency"), unmet[0])
        left_out = sorted({task.number: task for one in unmet for task in _with_dependents(db, one)}.items())
        reason = f'The build waits for its task {stuck.address} ({stuck.state}), which "{stuck.address} …" answers.'
        return f"{reason}\nTo go ahead anyway leaves out {join([task.address for _, task in left_out])}."

    def object_to_change(self, db: Db, person: Person) -> str | None:
        last = [step for step in trail(db, self.row) if step.kind in ("person", "plan", "question")][-2:]
        revising = [step.kind for step in last] in (["plan", "person"], ["person", "person"])
        if self.row.state in ACTIVE and revising and (rival := last[-1].who) != person.name:
            return f"{rival} is already changing that plan, so your change was not made. Say it again on the new plan."
        return None


def _with_dependents(db: Db, task: Item) -> list[Item]:
    later = [one for one in waiting_on(db, task) if one.list == task.list and one.state not in FINISHED]
    return [task, *(found for one in later for found in _with_dependents(db, one))]


class TaskHost(_WorkshopHost):
    """A task's host. Its coding agent's job stays open while a permission is asked, and watches for the verdict."""

    kinds, take_check = tools.BUILDING, staticmethod(building.take_check)

    def approved(self, tx: Tx, action: Action, approval: Approval) -> None:
        self._answer_agent(tx, action, approval) if action.tool == PERMISSION else self.proceed(tx)

    def declined(self, tx: Tx, action: Action, approval: Approval) -> None:
        if action.tool != PERMISSION:
            super().declined(tx, action, approval)
        elif approval.verdict == "rejected":
            self._answer_agent(tx, action, approval)
        elif approval.verdict != "voided":
            release(tx, self.row, "nobody answered")
            reason = f"The agent needs a permission, and {approval.code} got no answer. Its work so far is kept."
            block(tx, self.row, "escalated", reason, crow=self.row.owner)

    def _answer_agent(self, tx: Tx, action: Action, approval: Approval) -> None:
        tx.update(action, state="ran" if approval.verdict == "approved" else "dropped")
        if approval.reason:
            add_step(tx, self.row, "person", approval.by, approval.reason)
        enter(tx, self.row, "working")
