"""What can befall an installation from outside: an earlier copy of it is put back, or its clock is."""

from crows.events.event import Input


class Restored(Input, type="restored"):
    """This database is an earlier copy. It knows nothing of what was said and done after it was made."""

    as_of: float
    """When the copy was made, as far as that is known."""
    first_card: int
    """The next card's number, which is clear of those that the lost time used."""


class ClockSetBack(Input, type="clock_set_back"):
    """The machine's clock shows an earlier time than it did."""

    seconds: float
    was_ahead: bool
    """Whether it had leapt ahead before, so that this puts it right."""
