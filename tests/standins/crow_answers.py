"""Answers in the forms that crows offers: those that tests script, and those given when nothing is scripted."""

import re

from tests.standins.chat_requests import text_of
from tests.standins.provider import Fault, Move, Raw, answer_from_schema, text, use_tool

FILLER = (
    "The aim comes first, in one sentence. Three short steps follow, in the order in which they are best taken, each "
    "with a rough time. It ends with what to check afterwards, and who should hear about the outcome."
)


def deliver(result, **more):
    return Move("deliver", {"result": result, "left_for_person": "", "remark": "", **more})


def send_mail(to, subject="Hello", body="A short mail.", **more):
    return use_tool(
        "send_mail", **{"to": to, "subject": subject, "body": body, "why_needed": "", "more_to_do": False, **more}
    )


def hand_off(to, request):
    return Move("hand_off", {"to": to, "request": request})


def ask(question):
    return Move("ask", {"question": question})


def give_back(reason):
    return Move("give_back", {"reason": reason})


def verdict(word, feedback="", left_for_person=""):
    return Move("verdict", {"verdict": word, "feedback": feedback, "left_for_person": left_for_person})


def say(text, promise="", corrects=False):
    return Move("say", {"text": text, "promise": promise, "corrects": corrects})


def command(*commands):
    return Move("command", {"commands": list(commands)})


SILENCE = Move("pass", {})


class DefaultAnswers:
    """Mixed into a provider, it answers so that work gets done and no alarm is raised."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.sortings = {}  # item number -> the fields in which triage departs from a plain `do`
        self.takes = "text"  # what a small model's triage says of every item
        self.rules = []  # what it finds in each next sentence
        self.names_seen = []  # the names that it sees in a message
        self.programs = []  # its next programs for a word problem
        self.gives_logprobs = True
        self.classify = lambda question, text: None  # a label, or None for the one that raises no alarm

    def _make_up(self, call):
        forms = call.forms
        if call.body.get("logprobs") or "classify" in forms:
            return self._classify(call)
        if "plan" in forms:
            crows = forms["plan"]["sides"]["items"]["properties"]["crow"]["enum"]
            sides = [{"crow": crow, "stance": stance} for crow, stance in zip(crows, ("For", "Against"), strict=False)]
            return Move("plan", {"question": "Is it worth doing?", "sides": sides})
        if "command" in forms and (meant := re.search(r"^\(It points at (L\d+#\d+)\.\)$", call.prompt, re.M)):
            is_settled = "Ticked off by" in call.prompt or re.search(
                r"its card(?s:.*)this thread: (?!L?\d*#)", call.prompt
            )
            return SILENCE if is_settled and "pass" in forms else command(f"change {meant[1]}")
        if "command" in forms and "pass" in forms:
            return SILENCE
        if "lesson" in forms:
            return Move("lesson", {"lesson": "Do it their way next time."})
        if "hatch" in forms:
            return Move("hatch", {"name": "Moss", "job": "Gardening", "voice": "Calm."})
        if "scorecard" in forms:
            return Move("scorecard", dict.fromkeys(forms["scorecard"], "3") | {"verdict": "A draw."})
        if "report" in forms:
            return Move("report", {"agreed": "It matters.", "moved": "Nobody.", "disputed": "The cost."})
        if "triage" in forms:
            owners = forms["triage"]["items"]["items"]["properties"]["owner"]["enum"]
            plain = {"kind": "do", "priority": "normal", "topic": "", "note": "", "needs": [], "same_as": 0}
            numbers = map(int, re.findall(r"^#(\d+) ", call.prompt, re.M))
            rows = [
                {"number": n, "owner": owners[n % len(owners)], **plain, **self.sortings.get(n, {})} for n in numbers
            ]
            return Move("triage", {"items": rows})
        if "links" in forms:
            rows = [{"number": n, "needs": s.get("needs", []), "same_as": 0} for n, s in self.sortings.items()]
            return Move("links", {"items": rows})
        if "takes" in forms:
            return Move("takes", {"takes": self.takes, "then": "nothing", "owner": forms["takes"]["owner"]["enum"][0]})
        if "checks" in forms:
            return Move("checks", {"deeds": [], "checks": []})
        if "rules" in forms:
            return Move("rules", {"rules": self.rules.pop(0) if self.rules else []})
        if "names" in forms:
            return Move("names", {"names": self.names_seen})
        if "finding" in forms:
            return Move("finding", {"finding": "good", "fix": ""})
        if "verdict" in forms:
            return verdict("ready")
        if call.prompt.count("Solve the problem in Python"):
            return text(self.programs.pop(0) if self.programs else "answer = 6 * 7")
        if not forms:
            return text(f"Here is a first version, kept to one paragraph. {FILLER}")
        if "deliver" in forms:
            return deliver(f"Here is a first version, kept to one paragraph. {FILLER}")
        # A lone form in JSON is answered without its name, so speech fits any that asks only for a text.
        if "say" in forms or ("tools" not in call.body and [list(fields) for fields in forms.values()] == [["text"]]):
            return say("Start small, and see how it goes.")
        return answer_from_schema(call)

    def _classify(self, call):
        question, state = text_of(call.body["messages"][0]), text_of(call.body["messages"][-1])
        calm = next(
            (
                label
                for label in ("good", "noise", "a", "neither", "talk", "other", "chat", "change", "request", "0")
                if f"\n{label}: " in question
            ),
            "no",
        )
        label = self.classify(question, state) or calm
        if isinstance(label, Fault):
            return label
        if not call.body.get("logprobs"):
            return Move("classify", {"answer": label})
        return Raw(
            {"content": label},
            odds={f" {label[:4].title()}": 0.9, calm: 0.05, "The": 0.05} if self.gives_logprobs else None,
        )
