"""The Slack app that each team creates for itself."""

import json
from typing import NamedTuple
from urllib.parse import quote

from adapters.slack.api import Json

SHORTCUT = "give_message"


class Scope(NamedTuple):
    reason: str
    optional: bool = False


_READING = "What is read goes to the model's provider. An owner can turn reading off with `/crows nest reading off`"

SCOPES = {
    "channels:history": Scope(
        "Hear messages in public channels that the app is in, catch up after being offline, and read such a channel's"
        f" history and threads on request. {_READING}"
    ),
    "channels:join": Scope("Join a public channel when someone uses /crows in it", optional=True),
    "channels:manage": Scope("Make a public channel when someone asks for one", optional=True),
    "channels:read": Scope("Learn a public channel's name, and when the app is added to one"),
    "chat:write": Scope("Post and edit the flock's messages, and show which crow is working in a thread"),
    "chat:write.customize": Scope("Post under each crow's own name and picture"),
    "commands": Scope("Offer /crows and the message shortcut"),
    "emoji:read": Scope("See whether the crows' pictures were uploaded as custom emoji", optional=True),
    "files:read": Scope(
        "Read a file or canvas that someone hands to the flock, or that is in a conversation which a crow was asked to"
        " read. What is read goes to the model's provider",
        optional=True,
    ),
    "files:write": Scope("Hand back the files that crows make, and exports", optional=True),
    "groups:history": Scope(
        "Hear messages in private channels that the app was invited to, and read such a channel's history and threads"
        f" on request. {_READING}"
    ),
    "groups:read": Scope("Learn such a private channel's name, and when the app is added to one"),
    "groups:write": Scope("Make a private channel when someone asks for one in private", optional=True),
    "im:history": Scope(f"Hear direct messages to the app, and read their history on request. {_READING}"),
    "im:read": Scope(
        "Tell a direct message with the app from one between two people, and find those that came while it was offline"
    ),
    "im:write": Scope(
        "Write first to an owner about the daily cap, or to someone whose channel takes no post", optional=True
    ),
    "reactions:read": Scope("Take a tick or a cross on an approval card as an answer"),
    "reactions:write": Scope("Offer that tick and cross, and show eyes on a message while a crow answers it"),
    "users:read": Scope("Learn people's names, and tell members from guests"),
}
_EVENTS = (
    "app_home_opened",
    "channel_id_changed",
    "channel_unarchive",
    "emoji_changed",
    "group_unarchive",
    "member_joined_channel",
    "message.channels",
    "message.groups",
    "message.im",
    "reaction_added",
)

MANIFEST: Json = {
    "display_information": {
        "name": "crows",
        "description": "A flock of AI teammates that works your to-do list",
        "background_color": "#1b1d26",
    },
    "features": {
        "app_home": {"home_tab_enabled": True, "messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
        "bot_user": {"display_name": "crows", "always_online": False},
        "shortcuts": [
            {
                "name": "Give to the flock",
                "type": "message",
                "callback_id": SHORTCUT,
                "description": "Work this message as a to-do list",
            }
        ],
        "slash_commands": [
            {
                "command": "/crows",
                "description": "Hand the flock a to-do list, or give it a command",
                "usage_hint": "a list | status | stop | resume | help",
                "should_escape": True,
            }
        ],
    },
    "oauth_config": {"scopes": {"bot": list(SCOPES)}},
    "settings": {
        "event_subscriptions": {"bot_events": list(_EVENTS)},
        "interactivity": {"is_enabled": True},
        "org_deploy_enabled": False,
        "socket_mode_enabled": True,
        "token_rotation_enabled": False,
    },
}


def as_text() -> str:
    return json.dumps(MANIFEST, indent=2) + "\n"


def create_link() -> str:
    encoded = quote(json.dumps(MANIFEST, separators=(",", ":")), safe="")
    return f"https://api.slack.com/apps?new_app=1&manifest_json={encoded}"


def missing_scopes(granted: frozenset[str] | None) -> dict[str, Scope]:
    return {} if granted is None else {name: scope for name, scope in SCOPES.items() if name not in granted}
