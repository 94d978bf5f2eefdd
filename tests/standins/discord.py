"""simcord, brought closer to Discord where crows depends on the difference."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import patch

import discord
from discord.webhook.async_ import AsyncWebhookAdapter
from simcord.backend import errors, serializers
from simcord.http import FakeWebhookAdapter
from simcord.http.router import RequestContext
from simcord.http.routes import interactions

_webhook = interactions._incoming_webhook
_body = interactions._incoming_webhook_body
_role = serializers.role_payload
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


def _fields_or_avatar(ctx, *names, ignore=(), **options):
    redrawn = ("avatar",) if ctx.method == "PATCH" and ctx.path.startswith("/webhooks/") else ()
    return _fields(ctx, *names, ignore=(*ignore, *redrawn), **options)


def mend(backend, guests):
    """Patch simcord until the returned stack is closed. `guests` holds the ids of members who came by guest invite."""

    def role_with_its_bot(role, *args, **kwargs):
        tags = {"tags": {"bot_id": str(backend.bot_user.id)}} if role.managed else {}
        return {**_role(role, *args, **kwargs), **tags}

    def mark_guests(event, payload):
        member = payload.get("member") or {}
        if int((member.get("user") or payload.get("author") or {}).get("id", 0)) in guests:
            member["flags"] = discord.MemberFlags(guest=True).value

    # Ids carry the simulator's time, and `find` compares them with the core's.
    backend.clock._epoch = datetime.now(UTC)
    backend.subscribers.append(mark_guests)
    patches = ExitStack()
    patches.enter_context(patch.object(interactions, "_incoming_webhook", _webhook_in_its_thread))
    patches.enter_context(patch.object(interactions, "_incoming_webhook_body", _body_with_buttons))
    patches.enter_context(patch.object(serializers, "role_payload", role_with_its_bot))
    patches.enter_context(patch.object(RequestContext, "fields", _fields_or_avatar))
    # simcord swaps the webhook transport in one context only, and the core's tasks have their own.
    patches.enter_context(patch.object(AsyncWebhookAdapter, "request", FakeWebhookAdapter(backend).request))
    return patches
