"""`send_mail`, over the owner's SMTP server."""

import asyncio
import mimetypes
import re
import smtplib
import ssl
from contextlib import closing, suppress
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate, getaddresses, make_msgid, parseaddr
from typing import Any

from pydantic import BaseModel, Field, field_validator

from crows.agent.context import JobContext
from crows.agent.tools.tool import OutcomeUnknown, Output, Tool, ToolError
from crows.engine.store import FileStore
from crows.events.files import StoredFile
from crows.models.forms import Schema, field
from crows.settings import Smtp
from crows.wording import count, join

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_MOST_ATTACHMENTS = 20
_ADDRESS = re.compile(r"[A-Za-z0-9.!#$%&'*+/=?^_{|}~-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+")


def _optional(default: object, description: str = "") -> Any:
    """Left out when empty, so that a plain mail is stored as it always was, and still matches one sent before."""
    return Field(default=default, description=description, exclude_if=lambda value: not value)


class Mail(BaseModel):
    to: str = Field(description="addresses that you were given, separated by commas; never guess one")
    subject: str = Field(min_length=1)
    body: str = Field(min_length=1, description="plain text, complete, with no blanks left to fill")
    cc: str = _optional("")
    reply_to: str = _optional("")
    attachments: tuple[str, ...] = _optional((), "paths of this nest's files")
    pinned: tuple[StoredFile, ...] = _optional(())
    """The attachments as the card showed them. Only `settle` sets it."""

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys(filter(None, f"{self.to}, {self.cc}".split(", "))))

    @field_validator("attachments", mode="before")
    @classmethod
    def _as_list(cls, paths: object) -> object:
        return [paths] if isinstance(paths, str) else paths

    @field_validator("attachments")
    @classmethod
    def _each_once(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for path in paths if path.strip()))

    @field_validator("cc", "reply_to")
    @classmethod
    def _check_others(cls, addresses: str) -> str:
        return cls._check_to(addresses) if addresses.strip() else ""

    @field_validator("to")
    @classmethod
    def _check_to(cls, to: str) -> str:
        """Reduce `to` to bare addresses, with no display names, so that the card shows where the mail really goes."""
        addresses = [address for _, address in getaddresses([to.replace(";", ",").strip(", ")])]
        # A reader of the header would decode "=?…?=", and so see other addresses than the card did.
        if ":" in to or "=?" in to or not addresses or not all(_ADDRESS.fullmatch(address) for address in addresses):
            raise ValueError("must be mail addresses; if you were given none, ask or deliver a draft")
        return ", ".join(addresses)

    @field_validator("subject")
    @classmethod
    def _one_line(cls, subject: str) -> str:
        return " ".join(subject.split())

    @field_validator("body")
    @classmethod
    def _without_subject(cls, body: str) -> str:
        return re.sub(r"\ASubject:.*\n\s*(?=\S)", "", body)


class SendMail(Tool[Mail]):
    name = "send_mail"
    description = "Send a mail, once the person has approved it."
    effect = "outward"
    deed = "send"
    wording = "body"
    needs_grant = True
    arguments = Mail

    def __init__(self, smtp: Smtp) -> None:
        self._smtp = smtp

    @property
    def fields(self) -> dict[str, Schema]:
        fields, text = super().fields, field("string")
        optional = {"cc": text, "reply_to": text, "attachments": field("array", items=text)}
        return {name: fields[name] for name in ("to", "subject", "body")} | {
            name: {"anyOf": [kind, field("null")]} | {key: fields[name][key] for key in fields[name] if key != "type"}
            for name, kind in optional.items()
        }

    def read(self, given: dict[str, object]) -> Mail:
        # A digest of the model's own could name any nest's file.
        return super().read({name: value for name, value in given.items() if name in self.fields})

    def check(self, ctx: JobContext, arguments: Mail) -> None:
        if len(arguments.attachments) > _MOST_ATTACHMENTS:
            raise ToolError(f"A mail takes at most {_MOST_ATTACHMENTS} attachments.")
        try:
            size, most = sum(map(ctx.files.measure, arguments.attachments)), self._smtp.attachment_bytes
        except ToolError as error:
            raise ToolError(
                f"{str(error).rstrip('.')}. A file has to be made in an answer before the mail's."
            ) from None
        if size > most:
            raise ToolError(f"The attachments are {size:,} bytes, and a mail takes {most:,} (smtp.attachment_bytes).")

    async def settle(self, ctx: JobContext, arguments: Mail) -> Mail | None:
        pinned = tuple([await ctx.files.keep(path) for path in arguments.attachments])
        return arguments.model_copy(update={"pinned": pinned}) if pinned else None

    def show(self, arguments: Mail) -> str:
        mail = arguments
        headers = [("From", self._smtp.sender), ("To", mail.to), ("Cc", mail.cc), ("Reply-To", mail.reply_to)]
        lines = [f"{name}: {value}" for name, value in headers if value] + [f"Subject: {mail.subject}"]
        lines += [f"Attachment: {_name(file)} ({_size(file.size)})" for file in mail.pinned]
        return "\n".join([*lines, "", mail.body])

    async def run(self, ctx: JobContext, arguments: Mail) -> Output:
        return await asyncio.to_thread(self._send, arguments, ctx.files.store)

    def _compose(self, mail: Mail, sender: str, store: FileStore) -> bytes:
        message = EmailMessage(policy.SMTP.clone(refold_source="none"))
        message["From"], message["To"] = self._smtp.sender, mail.to
        for header, addresses in (("Cc", mail.cc), ("Reply-To", mail.reply_to)):
            if addresses:
                message[header] = addresses
        # Assigned as usual, an encoded word in the subject would be decoded, line breaks and all.
        plain = mail.subject.isascii() and mail.subject.isprintable() and "=?" not in mail.subject
        message.set_raw("Subject", Header(mail.subject, None if plain else "utf-8", header_name="Subject").encode())
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
        message.set_content(mail.body, cte="quoted-printable")
        assert len(mail.pinned) == len(mail.attachments)  # or its turn did not settle it
        for file in mail.pinned:
            try:
                data = store.path(file.digest).read_bytes()
            except OSError:
                raise ToolError(f"The attachment {_name(file)} is no longer there, so nothing was sent.") from None
            message.add_attachment(data, *_media_type(_name(file)), filename=_name(file))
        return message.as_bytes()

    def _send(self, mail: Mail, store: FileStore) -> Output:
        _, sender = parseaddr(self._smtp.sender or "")
        message = self._compose(mail, sender, store)
        with closing(self.connect()) as server:
            try:
                # `send_message` would turn a line's leading "From " into ">From ", which nobody approved.
                refused = server.sendmail(sender, mail.recipients, message)
            except smtplib.SMTPRecipientsRefused:
                raise ToolError(f"The mail server refused the address {', '.join(mail.recipients)}.") from None
            except (smtplib.SMTPResponseException, smtplib.SMTPNotSupportedError) as error:
                raise ToolError(f"The mail server refused it ({_describe(error)}).") from None
            except OSError:
                raise OutcomeUnknown("the connection to the mail server broke while sending") from None
            with suppress(OSError):  # the mail is accepted, however the goodbye goes
                server.quit()
        reached = ", ".join(address for address in mail.recipients if address not in refused)
        reached += f", with {join([_name(file) for file in mail.pinned])}" if mail.pinned else ""
        if refused:
            return Output(f"Sent to {reached}.", f"Reach {', '.join(refused)}, which the mail server refused.")
        return Output(f"Sent to {reached}.")

    def connect(self) -> smtplib.SMTP:
        smtp = self._smtp
        host, port, timeout = smtp.host or "", smtp.port or _PORTS[smtp.security], smtp.timeout_seconds
        server: smtplib.SMTP | None = None
        try:
            if smtp.security == "tls":
                server = smtplib.SMTP_SSL(host, port, timeout=timeout, context=ssl.create_default_context())
            else:
                server = smtplib.SMTP(host, port, timeout=timeout)
            if smtp.security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if smtp.user and smtp.password:
                server.login(smtp.user, smtp.password.get_secret_value())
        except (OSError, UnicodeError) as error:
            if server is not None:
                server.close()
            raise ToolError(f"Cannot use the mail server {host}:{port} ({_describe(error)}). Check [smtp].") from None
        return server


def _name(file: StoredFile) -> str:
    """What the card and the mail both call it: one line, with nothing that a reader would decode or not see."""
    return "".join(char if char.isprintable() else "_" for char in file.name).replace("=?", "=_").strip()


def _size(size: int) -> str:
    if size < 1000:
        return count(size, "byte")
    return f"{size / 1000:.0f} KB" if size < 999_500 else f"{size / 1_000_000:.1f} MB"


def _media_type(name: str) -> list[str]:
    kind, packed = mimetypes.guess_type(name)
    # A message/* part may not be in base64.
    return (kind if kind and not packed and not kind.startswith("message/") else "application/octet-stream").split("/")


def _describe(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        return f"{error.smtp_code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
    return "the login is not ASCII" if isinstance(error, UnicodeError) else str(error).rstrip(".")
