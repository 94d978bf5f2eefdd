"""The model. It times out, garbles and goes over limits, and keeps what it was shown and what it said."""

import json
import re
from collections import Counter

import httpx

from tests.simulation import tasks
from tests.standins import model as answers

WORDS = re.compile(r"(?i)words number (\d+)\.")
_TROUBLES = ["none"] * 22 + ["timeout", "429", "500", "400", "cut", "garbage", "html"]
_SPOILED = {"cut": answers.Raw({"content": '{"res'}, "length"), "garbage": answers.text('{"move": [7, null]}')}


class Model:
    """Each text that it writes has a number, and the sets below hold those numbers."""

    def __init__(self, dice):
        self.dice, self.wordiness = dice, dice.choice([0, 0, 0.1, 0.4, 0.9])
        self.deeds = {tasks.PLAN: dice.choice([[], [], ["book"]])}  # the mail's is its first word
        self.plan_needs = dice.choice([1, 2])
        self.plan_is_long, self.plan_has_file = dice.random() < 0.25, dice.random() < 0.25
        self.objections = []  # what a strict provider would have refused
        self.passed, self.held_back = set(), set()
        self.too_long, self.unproven, self.to_mend = set(), set(), set()
        self.files = {}  # name -> bytes
        self.made_with = {}  # a text's number -> the files that its author had been told were saved
        self.turns = Counter()  # the calls to write or review each task
        self._script = answers.ModelServer()
        self._script.sortings = {n: self._demands(task) for n, task in enumerate(tasks.LIST, 1)}
        self._script.sortings[1] |= {"owner": "Quill", "tool": dice.choice(["send_mail", "none"])}
        self._script.sortings[3] |= {"needs": [self.plan_needs]}

    def _demands(self, task):
        return {"checks": tasks.CHECKS.get(task, []), "deeds": self.deeds.get(task, [])}

    async def answer(self, request):
        if not request.url.path.endswith("/chat/completions"):  # it publishes nothing about its window
            return httpx.Response(404)
        call = answers.Call(json.loads(request.content), None)
        forms = call.forms
        self.turns[call.task] += "deliver" in forms or "verdict" in forms
        self.objections += filter(None, [answers.find_objection(call.body)])
        await self.dice.dawdle()
        trouble = self.dice.choice(_TROUBLES)
        if trouble == "timeout":
            raise TimeoutError
        if trouble.isdecimal() or trouble == "html":
            return httpx.Response(int(trouble) if trouble.isdecimal() else 200, text="<html>Oh dear")
        answer = _SPOILED.get(trouble) or self._move(call, forms, call.prompt)
        return httpx.Response(200, json=self._script._completion(call, answer))

    def _move(self, call, forms, prompt):
        number, luck = self.dice.new_number(), self.dice.random()
        words = f"Words number {number}."
        self.made_with[number] = set(re.findall(r"Saved (file-\d+\.md)", prompt))
        if "checks" in forms:
            return answers.Move("checks", self._demands(call.task))
        if "hand_off" in forms and luck < 0.08:
            return answers.hand_off("Jackdaw", words)
        if "say" in forms and "It points at" not in prompt:
            return self._talk(call, forms, prompt, number) or answers.say(words)
        if "deliver" in forms:
            return self._work(call, forms, prompt, number, words)
        if "verdict" not in forms:
            return self._script._make_up(call)
        if "wants to use" not in prompt and luck > 0.8:
            return answers.use_tool("list_files")
        [work] = WORDS.findall(prompt)[-1:]  # earlier results and feedback stand before the work
        if luck < 0.18:
            self.held_back.add(work)
            return answers.verdict("needs_changes" if luck < 0.15 else "needs_decision", words)
        return self._pass(forms, work)

    def _write_file(self, number):
        name, text = f"file-{number}.md", f"The content of file {number}."
        self.files[name] = text.encode()
        return answers.use_tool("write_file", path=name, text=text)

    def _talk(self, call, forms, prompt, number):
        """The call or the command that a message asks for. Now and then it tries a mail again that it should not."""
        asked = "".join(re.findall(r"ada says to you: (.*)", prompt))
        if tasks.ASK_TO_ADD in asked and "command" in forms:
            return answers.command(f"add L1 {tasks.ADDED}")
        if tasks.ASK_FOR_FILE in asked and "write_file" in forms and not self.made_with[number]:
            return self._write_file(number)
        if tasks.ASK_FOR_MAIL in asked and "send_mail" in forms and (not call.tool_calls or self.dice.random() < 0.3):
            earlier = [json.loads(one["function"]["arguments"]) for one in call.tool_calls]
            same = earlier and self.dice.random() < 0.5
            return answers.send_mail(tasks.BO, body=(same and earlier[-1].get("body")) or f"Words number {number}.")
        return None

    def _work(self, call, forms, prompt, number, words):
        task, demands = call.task, "".join(re.findall("will be checked for: (.*)", prompt))
        if task == tasks.PLAN and self.plan_has_file and "write_file" in forms and not self.made_with[number]:
            return self._write_file(number)
        if task == tasks.PLAN and self.plan_is_long:
            words += "\n\nThen the next day comes." * (tasks.LONG_RESULT // 20) + "\n\nThe week ends."
        if "at most 6 words" in demands and self.dice.random() < self.wordiness:
            words += " And then a few more."
            self.too_long.add(number)
        if "lower case" in demands:
            self.to_mend.add(number)
        if "send_mail" in forms and task == tasks.MAIL and self.dice.random() < 0.85:
            return answers.send_mail(tasks.SAM, body=words)
        if task == tasks.MAIL or self.deeds.get(task):
            self.unproven.add(number)
        return answers.deliver(words)

    def _pass(self, forms, work):
        """The same text always gets the same word on its deeds and checks, since an answer may be lost in a crash."""
        verdict = answers.verdict("ready")
        self.passed.add(work)
        if int(work) % 7 == 0 and "deeds" in forms["verdict"]:
            verdict.fields["deeds"] = ["call"]
            self.unproven.add(work)
        if int(work) % 5 == 0 and "unfair" in forms["verdict"]:
            verdict.fields["unfair"] = ["at most 6 words"]
            self.too_long.discard(work)
        return verdict
