"""Making a channel for a new nest, and opening a direct message."""

import re
from contextlib import suppress

from adapters.slack.api import Api
from adapters.slack.refusals import Refused
from crows.port import Person, Place, TryLater, Undeliverable

_LONGEST_NAME = 80
_BY_HAND = "Make the channel yourself, and use /crows in it."
_REASONS = {
    "name_taken": "#{name} exists already, perhaps archived. Use /crows in it, or pick another name.",
    "restricted_action": f"This workspace does not let the app make channels. {_BY_HAND}",
    "missing_scope": f"The app lacks the {{scope}} scope. {_BY_HAND}",
}


async def open_direct(api: Api, user: str) -> Place:
    opened = await api.call("conversations.open", {"users": user})
    return Place(platform="slack", channel=opened["channel"]["id"], direct=True)


async def create_channel(api: Api, wanted: str, beside: Place, member: Person) -> Place:
    name = re.sub(r"[^\w-]+", "-", wanted.lower()).strip("-")[:_LONGEST_NAME]
    if not name:
        raise Undeliverable("A Slack channel's name needs letters or digits.")
    private = True
    if not beside.direct:  # what is asked for in private stays so, and so does it where Slack does not say
        with suppress(TryLater, Refused):
            about = await api.call("conversations.info", {"channel": beside.channel})
            private = bool(about["channel"].get("is_private"))
    try:
        made = (await api.call("conversations.create", {"name": name, "is_private": private}))["channel"]
    except Refused as error:
        reason = _REASONS.get(error.code, f"Slack would not make #{{name}} ({error.code}). {_BY_HAND}")
        raise Undeliverable(reason.format(name=name, scope="groups:write" if private else "channels:manage")) from None
    try:
        await api.call("conversations.invite", {"channel": made["id"], "users": member.id})
    except (Refused, TryLater) as error:
        if not (isinstance(error, Refused) and error.code == "already_in_channel"):
            raise Undeliverable(f"#{name} was made, but you could not be added. {error}. Ask an admin.") from None
    return Place(platform="slack", channel=made["id"], name=made.get("name", name))
