"""What each of Slack's errors means: try later, give the post up, the thread is gone, or the channel is shut."""

import re
from collections.abc import Mapping, Sequence

from slack_sdk.errors import SlackApiError

from crows.port import Gone, TryLater, Undeliverable, Unreachable

LET_IT_POST = "ask an admin to add the app under the channel's Settings, Posting permissions"

_PASSING = {
    "external_channel_migrating",
    "fatal_error",
    "internal_error",
    "message_limit_exceeded",
    "org_login_required",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
    "update_failed",
}
BY_AN_ADMIN = {
    "accesslimited": "the workspace takes no calls from this network, so ask an admin to allow it",
    **dict.fromkeys(
        ("app_access_restricted", "ekm_access_denied", "team_access_not_granted"),
        "an admin has restricted the app's access here, so ask one to lift that",
    ),
}
_NO_WAY_IN = {
    **BY_AN_ADMIN,
    "not_in_channel": "invite the app to the channel",
    "channel_not_found": "the channel is gone, or the app was removed from it",
    "messages_tab_disabled": "turn on the Messages tab on the app's App Home page",
    "restricted_action_read_only_channel": f"the channel is read-only, so {LET_IT_POST}",
    "restricted_action_thread_only_channel": f"the channel takes only replies, so {LET_IT_POST}",
    **dict.fromkeys(("is_archived", "is_inactive"), "the channel is archived"),
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"),
        "the token no longer works, so run `crows setup slack`",
    ),
}
# From any other method these speak only of that method, such as a workspace's rule on uploads or on new channels.
_POSTING = ("chat.postMessage", "chat.update")
_NO_POSTING = {
    "restricted_action": f"posting is limited here, so {LET_IT_POST}",
    "missing_scope": "give the app the `chat:write` scope, and reinstall it",
}
_VANISHED = {
    "thread_not_found",
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
    "message_not_found",
    "cant_update_message",
    "edit_window_closed",
}
_ADVICE = {
    "missing_scope": "give the app the scopes that `crows doctor` names, and reinstall it",
    "file_uploads_disabled": "the workspace allows no uploads",
    "file_uploads_except_images_disabled": "the workspace allows only pictures to be uploaded",
    "file_upload_size_restricted": "the file is larger than the workspace allows",
    "storage_limit_reached": "the workspace's storage is full",
    **dict.fromkeys(("file_type_not_allowed", "blocked_file_type"), "the workspace allows no file of this type"),
}


class Refused(Undeliverable):
    def __init__(self, method: str, code: str, details: Sequence[object] = ()) -> None:
        advice = _shutting(method, code) or _ADVICE.get(code)
        super().__init__(f"Slack refused {method} ({code})" + (f": {advice}" if advice else ""))
        self.code = code
        self.details = details
        """The answer's `errors`, which say what is wrong with blocks."""


class ShutOut(Refused, Unreachable):
    pass


class Vanished(Refused, Gone):
    pass


def translate(method: str, error: SlackApiError) -> TryLater | Refused:
    response = error.response  # aiohttp's own response, where the body was not JSON
    status = getattr(response, "status_code", None) or response.status
    body = data if isinstance(data := getattr(response, "data", None), dict) else {}
    code = str(body.get("error", ""))
    if not re.fullmatch(r"\w{1,80}", code):
        return TryLater(f"Slack answered {method} with HTTP {status} and no result", _retry_after(response.headers))
    if code in _PASSING or status == 429 or status >= 500:
        return TryLater(f"Slack could not take {method} ({code})", _retry_after(response.headers))
    kind = ShutOut if _shutting(method, code) else Vanished if code in _VANISHED else Refused
    return kind(method, code, body.get("errors") or ())


def _shutting(method: str, code: str) -> str | None:
    """What to do, where this error means that no post can reach the channel."""
    return _NO_WAY_IN.get(code) or (_NO_POSTING.get(code) if method in _POSTING else None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "")
    return float(value) if value.isdecimal() else None
