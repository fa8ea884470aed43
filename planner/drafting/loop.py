"""Lets a model look at the level and try plans out before it submits one.

Its tools only read. The loop is bounded in rounds, calls, tokens and time, and what it submits
passes the same checks as an answer given in one go.
"""

import time
from collections.abc import Sequence

from django.conf import settings

from planner.drafting import toolbox
from planner.drafting.answers import storable
from planner.drafting.asking import Asker, Draft, size
from planner.drafting.budget import as_json, tokens
from planner.drafting.validation import Invalid, Unrequested
from planner.providers import Message, ProviderError
from planner.providers.errors import Cancelled, NoTools, Truncated
from planner.providers.formats import Call, Completion, Json
from planner.scene.commands import Risk
from planner.scene.problems import Problem
from planner.scene.wording import counted, one_line

_CALLS_IN_A_ROUND = 6
_MOST_WASTED_ROUNDS = 3
_MOST_SENT_BACK = 2
_LARGEST_RESULT = 4000
_LAST_ROUND_TOKENS = 800
_NOTICE_TOKENS = 60
_MAX_ERROR = 600

_LAST_ROUND = f"That was your last look. Call {toolbox.SUBMIT} now."
_MEND = (
    "Not submitted yet, because the plan would add these problems. Mend them, or submit it again"
    " as it is if the request means them."
)
_UNMENDED = "The model was shown the problems of this plan, and did not get to mend them."


class GaveUp(Exception):
    """The loop came to no plan, but a question without tools still may."""


class AnsweredAtOnce(Exception):
    """The model's first turn was text, which is read as any answer given in one go."""


def token_budget(asker: Asker) -> int:
    """What a conversation with tools may grow to. With 0, the model gets no tools."""
    if not (asker.intent.scene.level.complete and settings.AGENT_LOOP_ROUNDS):
        return 0
    return settings.AGENT_LOOP_TOKEN_BUDGET or asker.provider.loop_tokens


class Loop:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self.prompt = asker.prompt(with_tools=True)
        self.tools = toolbox.tools(asker.intent.scene)
        self.rounds = 0
        self._messages = list(self.prompt.messages)
        self._room = token_budget(asker) - size(self._messages, self.tools)
        self._slowest = 0.0
        self._done: set[tuple[str, str]] = set()
        self._seen_problems: set[object] = set()
        self._sent_back: list[Draft] = []

    @property
    def fits(self) -> bool:
        return self._room > _LAST_ROUND_TOKENS

    def run(self) -> Draft:
        """Raises AnsweredAtOnce, GaveUp, Unrequested or ProviderError."""
        try:
            return self._converse()
        except Cancelled:
            raise
        except (GaveUp, ProviderError) as error:
            if self._sent_back:
                # It is valid, and the model did submit it. A person should look before it runs.
                self._sent_back[-1].rehearsal.raise_risk(Risk.MEDIUM)
                return self._sent_back[-1].noting(_UNMENDED)
            if isinstance(error, NoTools | Truncated):
                raise GaveUp(str(error)) from None
            raise

    def _converse(self) -> Draft:
        wasted = 0
        while True:
            is_last = self._is_last_round()
            turn = self._ask(is_last)
            done = len(self._done)
            if draft := self._answer(turn, is_last):
                return draft
            wasted = 0 if len(self._done) > done else wasted + 1
            if is_last or self._room < 0:
                raise GaveUp(f"It submitted no valid plan in {counted(self.rounds, 'round')}.")
            if wasted == _MOST_WASTED_ROUNDS:
                raise GaveUp("It kept repeating itself, or calling tools that do not exist.")

    def _is_last_round(self) -> bool:
        return (
            self.rounds + 1 >= settings.AGENT_LOOP_ROUNDS
            or self._room < _LAST_ROUND_TOKENS
            or self._asker.patience.remaining() < 2 * self._slowest
        )

    def _ask(self, is_last: bool) -> Completion:
        messages = self._messages
        if is_last and self.rounds:
            # Inside the last message, since some templates refuse a user's turn after a tool's.
            last = messages[-1]
            warned = Message(last.role, f"{last.content}\n{_LAST_ROUND}", answers=last.answers)
            messages = [*messages[:-1], warned]
        started = time.monotonic()
        turn = self._asker.ask(messages, tools=self.tools)
        self._slowest = max(self._slowest, time.monotonic() - started)
        self.rounds += 1
        return turn

    def _answer(self, turn: Completion, is_last: bool) -> Draft | None:
        """The plan, if the turn submits one. Otherwise the conversation gets its replies."""
        if not turn.calls and self.rounds == 1:
            raise AnsweredAtOnce(turn.text)
        self._add(Message("assistant", storable(turn.text), turn.native))
        if not turn.calls:
            outcome = self._submit(turn.text, is_last)
            if isinstance(outcome, Draft):
                return outcome
            self._add(Message("user", f"{self._worded(outcome)} Call {toolbox.SUBMIT}."))
        submissions = sum(call.name == toolbox.SUBMIT for call in turn.calls)
        for number, call in enumerate(turn.calls):
            outcome = self._refusal(call, number, submissions, is_last) or self._run(call, is_last)
            if isinstance(outcome, Draft):
                return outcome
            self._add(Message("tool", self._worded(outcome), answers=call))
        return None

    def _refusal(self, call: Call, number: int, submissions: int, is_last: bool) -> Json | None:
        if call.name == toolbox.SUBMIT:
            # Taking the first would do a part of the request.
            return _error("Submit one plan, with all of the actions.") if submissions > 1 else None
        if is_last or number >= _CALLS_IN_A_ROUND:
            return _error(f"Not run: a turn has at most {_CALLS_IN_A_ROUND} calls.")
        if (call.name, call.arguments) in self._done:
            self._asker.tell(f"Repeated a call of {call.name}.")
            return _error("You have made this call before. Use its result.")
        return None

    def _run(self, call: Call, is_last: bool) -> Draft | Json:
        asker = self._asker
        asker.patience.check(asker.provider)
        if call.name in (tool.name for tool in self.tools):
            self._done.add((call.name, call.arguments))
        if call.name == toolbox.SUBMIT:
            return self._submit(call.arguments, is_last)
        try:
            if call.name == toolbox.PREVIEW:
                return self._preview(asker.accept(call.arguments, self.prompt))
            allowance = min(_LARGEST_RESULT, self._room // 2)
            step, result = toolbox.look(call, asker.intent.scene, asker.aliases, allowance)
        except Invalid as error:
            step, result = f"A call of {call.name[:40]} failed. {error}", _error(str(error))
        asker.tell(step)
        return result

    def _preview(self, draft: Draft) -> Json:
        problems = _problems(draft)
        self._seen_problems.update(problem.identity for problem in problems)
        preview = toolbox.preview(draft.rehearsal, problems)
        self._asker.tell(f"Previewed a plan{_adding(problems)}: {preview['summary']}")
        return preview

    def _submit(self, text: str, is_last: bool) -> Draft | Json:
        try:
            draft = self._asker.accept(text, self.prompt)
        except Unrequested:
            raise
        except Invalid as error:
            self._asker.tell(f"Its plan was refused. {error}")
            return _error(str(error))
        if self.rounds == 1:
            draft = self._asker.warned(draft, self.prompt)
        if is_last or len(self._sent_back) == _MOST_SENT_BACK:
            return draft
        problems = _problems(draft)
        if self._seen_problems.issuperset(problem.identity for problem in problems):
            return draft
        self._seen_problems.update(problem.identity for problem in problems)
        self._sent_back.append(draft)
        self._asker.tell(f"Sent a plan back{_adding(problems)}: {problems[0]}.")
        return {"status": _MEND, **toolbox.preview(draft.rehearsal, problems)}

    def _worded(self, result: Json) -> str:
        text = self._asker.aliases.shortened(as_json(result))
        if tokens(text) > max(min(_LARGEST_RESULT, self._room - _NOTICE_TOKENS), _NOTICE_TOKENS):
            return as_json(_error("The result is too long. Ask for less, or submit your plan."))
        return text

    def _add(self, message: Message) -> None:
        self._messages.append(message)
        self._room -= size([message])


def _error(text: str) -> Json:
    return {"error": one_line(storable(text), _MAX_ERROR)}


def _problems(draft: Draft) -> list[Problem]:
    return draft.rehearsal.new_problems(draft.rehearsal.steps)


def _adding(problems: Sequence[Problem]) -> str:
    return f" that adds {counted(len(problems), 'problem')}" if problems else ""
