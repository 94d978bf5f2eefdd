"""What a nest is called when it is spoken of in another."""

from crows.domain.nests.nest import TERMINAL, Nest
from crows.engine.tx import Db

_REQUESTER = "select json_extract(requester, '$.name') from lists where nest = ? order by id desc limit 1"
_SPEAKER = "select speaker from threads cross join lines on thread = threads.id where nest = ? and person != '' limit 1"


def describe_place(db: Db, nest: Nest, *, private: bool) -> str:
    """A nest's number, and for an owner's eyes alone its name too, since a channel or a DM may be a secret."""
    if not private:
        return f"N{nest.id}"
    if nest.platform == TERMINAL:
        name = "the terminal"
    elif nest.direct:
        person = db.value(_REQUESTER, nest.id) or db.value(_SPEAKER, nest.id)
        name = f"{person}'s DM" if person else "a DM"
    else:
        name = f"#{nest.name}" if nest.name else "a channel"
    return f"N{nest.id} ({name})"
