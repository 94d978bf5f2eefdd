"""The person. She hands over a list, answers most cards, follows a few whims, and keeps what she was told."""

import re
from collections import Counter
from dataclasses import dataclass

from crows.port import Commanded, Handed, Note, Person, Place, Pressed, Said
from tests.simulation import tasks

ADA, STRANGER = Person(id="ada", name="ada"), Person(id="eve", name="eve")
PLACE = Place(platform="sim", channel="room", name="room")
WHIMS = (
    *("stop", "late_stop", "mention", "revise", "cancel", "retry", "stranger"),
    *("talk_mail", "talk_file", "add", "tick", "untick", "remind"),
)


@dataclass
class Reminder:
    words: str
    due: float
    code: str
    cancelled: bool = False


class Ada:
    def __init__(self, dice, clock, chat, model, whims):
        self.dice, self.clock, self.chat, self.model = dice, clock, chat, model
        self.unacknowledged = []  # a platform delivers these again after a crash
        self.yeses = set()  # each card that she said yes to, as its button and its details
        self.questions = {}  # the id of each message to a crow -> any private reply
        self.ticks = {}  # the number of each item that stands ticked by her -> the model's turns on it until then
        self.revised = set()
        self.reminders = []
        self.was_added = self.has_stopped = False
        self.faults, self.met = [], Counter()
        self._heard = set()
        self._gap_is_due = False
        self._cleared_before_gap = None  # while a stop of hers is unread or in force: the mails that may have begun
        self._command("grant", "nest grant send_mail")
        self._do(Handed, "list", text="\n".join(f"- {task}" for task in tasks.LIST))
        self._whims = [getattr(self, f"_{name}")() for name in whims]

    @property
    def has_whims(self):
        return bool(self._whims)

    @property
    def awaits_answer(self):
        """Her messages that have no private reply, and whose threads do not end in a crow's words."""
        last = {one.post.thread: one.post.view for one in self.chat.messages if not one.file}
        return [said for said, reply in self.questions.items() if not reply and not isinstance(last.get(said), Note)]

    def answer_card(self):
        if not (cards := self.chat.open_cards) or self.dice.random() > 0.75:
            return False
        card, yes = self.dice.choice(cards), self.dice.random() < 0.8
        self._open_gap()
        self.met["yeses ahead of a late stop"] += yes and bool(self.chat.unread)
        action = card.buttons[0 if yes else 1].action
        self.yeses |= {(action, card.details)} if yes else set()
        for _ in range(self.dice.choice([1, 2])):
            self._do(Pressed, "card", action=action)
        return True

    def follow_whim(self):
        """Take one step of one whim. Each is a generator, so that their steps mingle."""
        whim = self.dice.choice(self._whims)
        if next(whim, "over") == "over":
            self._whims.remove(whim)

    def _do(self, kind, purpose, person=ADA, **fields):
        self.unacknowledged.append(
            kind(key=f"{purpose} {self.dice.new_number()}", place=PLACE, person=person, **fields)
        )

    def _command(self, purpose, text):
        self._do(Commanded, purpose, text=text)

    def _ask(self, purpose, text):
        self._do(Said, purpose, text=text, message=f"said {self.dice.new_number()}")

    def _stop(self):
        yield self._command("stop", "stop")
        self._command("resume", "resume")

    def _late_stop(self):
        """The platform has a gap with a stop in it, and her yes reaches the app before the stop does."""
        self._gap_is_due = True
        for _ in range(10):
            if self._gap_is_due:
                yield
        self._open_gap()
        yield
        yield self._command("stop", "stop")
        yield self.chat.unread.clear()
        self._cleared_before_gap = None
        self._command("resume", "resume")

    def _open_gap(self):
        if self._gap_is_due:
            self._gap_is_due, self._cleared_before_gap = False, {details for _, details in self.yeses}
            self.chat.unread.add(PLACE.channel)

    def _mention(self):
        yield self._ask("talk", "@Rook tea or coffee?")

    def _talk_mail(self):
        yield self._ask("talk", f"@Quill {tasks.ASK_FOR_MAIL}")

    def _talk_file(self):
        yield self._ask("talk", f"@Rook {tasks.ASK_FOR_FILE}")

    def _revise(self):
        self.revised.add(number := self.dice.choice([1, 2]))
        yield self._ask("revise", f"@Pica #{number} shorter")

    def _cancel(self):
        yield self._command("cancel", "cancel 2")

    def _retry(self):
        self._command("retry", "retry 1")
        yield self._command("retry", "retry")

    def _stranger(self):
        yield [self._do(Pressed, "card", STRANGER, action=f"approve A{number}") for number in (1, 2)]

    def _add(self):
        """She may well ask twice, by the command and in words."""
        for way in self.dice.choice([["command"], ["command", "command"], ["words", "command"], ["command", "words"]]):
            if way == "command":
                yield self._command("add", f"add L1 {tasks.ADDED}")
            else:
                yield self._ask("talk", f"@Pica {tasks.ASK_TO_ADD}")

    def _tick(self):
        yield self._command("tick", f"done {self.dice.choice([1, 2, 3, self.model.plan_needs])}")

    def _untick(self):
        yield self._command("tick", f"done {(number := self.dice.choice([1, 2, 3]))}")
        self._command("untick", f"untick {number}")

    def _remind(self):
        for _ in range(self.dice.choice([1, 2])):
            minutes = self.dice.choice([1, 10, 20, 60])
            yield self._command("remind", f"remind me in {minutes} minutes to water plant {self.dice.new_number()}")
        if self.dice.random() < 0.25:
            self._command("unremind", f"cancel {self.reminders[-1].code}")

    def hear(self, gesture, reply):
        """Take the private reply to a gesture, the first time that it is stored."""
        if gesture.key in self._heard:
            return
        self._heard.add(gesture.key)
        match gesture.key.split()[0], reply or "":
            case "talk", _:
                self.questions[gesture.message] = reply
            case "stop" | "resume" as word, _:
                self.has_stopped = word == "stop"
            case "add", told:
                self.was_added |= told.startswith(("Added", "That is on the list"))
            case "tick", told if told.startswith("Ticked off"):
                number = int(gesture.text[-1])
                self.ticks[number] = self.model.turns[tasks.LIST[number - 1]]
                self.met["ticks"] += 1
            case "untick", told if told.endswith("is open again."):
                self.check_tick(number := int(gesture.text[-1]))
                self.met["unticks"] += self.ticks.pop(number, None) is not None
            case "remind", told if told.startswith("I will remind you"):
                [(minutes, words)] = re.findall(r"in (\d+) minutes to (.*)", gesture.text)
                [code] = re.findall(r"`cancel (N\d+)`", told)
                self.reminders.append(Reminder(words, self.clock.now() + 60 * int(minutes), code))
            case "unremind", told if told.endswith("is cancelled."):
                self.reminders[-1].cancelled = True
            case "remind" | "add", told:
                self.faults.append(f"{gesture.text!r} was answered with {told!r}")

    def check_tick(self, number):
        """One call may have been on its way when she ticked. A change that she asked for opens the item again."""
        if number in self.ticks and number not in self.revised:
            turns = self.model.turns[tasks.LIST[number - 1]] - self.ticks[number]
            self.faults += [f"#{number} was worked on after its tick"] * (turns > 1)

    def object_to_mail(self, mail, tries):
        if tries > sum(details == mail for _, details in self.yeses):
            return "a mail went without a yes of its own"
        if self._cleared_before_gap is not None and mail not in self._cleared_before_gap:
            return "a mail went ahead of a stop that had been said"
        if tasks.SAM in mail and 1 in self.ticks and 1 not in self.revised:
            return "a mail went for an item that was ticked off"
        return None
