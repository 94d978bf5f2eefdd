"""simcord, brought closer to Discord where crows depends on the difference."""

from contextlib import ExitStack
from dataclasses import replace
from unittest.mock import patch

from simcord.backend import errors, serializers
from simcord.enums import MessageType
from simcord.http.router import RequestContext
from simcord.http.routes import interactions

GUEST = 1 << 4

_webhook = interactions._incoming_webhook
_body = interactions._incoming_webhook_body
_role = serializers.role_payload
_member = serializers.member_payload
_message = serializers.message_payload
_fields = RequestContext.fields


def _webhook_in_its_thread(ctx):
    webhook = _webhook(ctx)
    if not ctx.params.get("thread_id"):
        return webhook
    thread = ctx.backend.get_channel(int(ctx.params["thread_id"]))
    if thread.parent_id != webhook.channel_id:
        raise errors.unknown_channel()
    return replace(webhook, channel_id=thread.id)


def _body_with_buttons(ctx):
    if _webhook(ctx).creator_id == ctx.backend.bot_user.id:
        return dict(ctx.body()), True
    return _body(ctx)


def _message_in_full(backend, message, **options):
    payload = _message(backend, message, **options)
    if (thread := backend.channels.get(message.id)) and thread.parent_id == message.channel_id:
        payload["thread"] = serializers.thread_payload(backend, thread)
    if message.type == MessageType.THREAD_CREATED:
        payload["message_reference"] = {"type": 0, "channel_id": str(message.system_metadata.channel_id)}
        payload.pop("referenced_message", None)
    if (webhook := backend.webhooks.get(message.webhook_id)) and webhook.creator_id == backend.bot_user.id:
        payload["application_id"] = str(backend.application_id)
    return payload


def _fields_or_avatar(ctx, *names, ignore=(), **options):
    redrawn = ("avatar",) if ctx.method == "PATCH" and ctx.path.startswith("/webhooks/") else ()
    return _fields(ctx, *names, ignore=(*ignore, *redrawn), **options)


def mend(backend, guests):
    """Patch simcord until the returned stack is closed. `guests` holds the ids of members who came by guest invite."""

    def role_with_its_bot(role):
        return {**_role(role), **({"tags": {"bot_id": str(backend.bot_user.id)}} if role.managed else {})}

    def member_or_guest(backend, guild, member, **options):
        return {**_member(backend, guild, member, **options), "flags": GUEST if member.user_id in guests else 0}

    patches = ExitStack()
    patches.enter_context(patch.object(interactions, "_incoming_webhook", _webhook_in_its_thread))
    patches.enter_context(patch.object(interactions, "_incoming_webhook_body", _body_with_buttons))
    patches.enter_context(patch.object(serializers, "role_payload", role_with_its_bot))
    patches.enter_context(patch.object(serializers, "member_payload", member_or_guest))
    patches.enter_context(patch.object(serializers, "message_payload", _message_in_full))
    patches.enter_context(patch.object(RequestContext, "fields", _fields_or_avatar))
    return patches
