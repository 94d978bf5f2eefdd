"""Events of exporting and forgetting."""

from crows.events.event import Fact, Input
from crows.events.loop import Outcome


class ForgetAsked(Input, type="forget_asked"):
    """An owner asked for a list to be forgotten, so its work ends."""

    list: int


class ListErased(Input, type="list_erased"):
    """A forgotten list's work has ended and its files are gone, so its text is erased."""

    list: int


class Uploaded(Outcome, type="uploaded"):
    """A file reached the platform."""


class ListForgotten(Fact, type="list_forgotten"):
    """The request to forget a list stands, so every feature lets go of it."""

    list: int


class ForgetTalkAsked(Input, type="forget_talk_asked"):
    """An owner asked for a nest's conversations to be forgotten, so what is under way in them ends."""

    nest: int


class TalkForgotten(Fact, type="talk_forgotten"):
    """The request to forget a nest's conversations stands, so every feature lets go of them."""

    nest: int


class TalkErased(Input, type="talk_erased"):
    """A nest's conversations have ended and the files that they made are gone, so their text is erased."""

    nest: int
