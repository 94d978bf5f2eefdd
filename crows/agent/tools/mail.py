"""`send_mail`, over the owner's SMTP server."""

import asyncio
import re
import smtplib
import ssl
from contextlib import closing, suppress
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate, getaddresses, make_msgid, parseaddr

from pydantic import BaseModel, Field, field_validator

from crows.agent.context import JobContext
from crows.agent.tools.tool import OutcomeUnknown, Output, Tool, ToolError
from crows.settings import Smtp

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_ADDRESS = re.compile(r"[A-Za-z0-9.!#$%&'*+/=?^_{|}~-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+")


class Mail(BaseModel):
    to: str = Field(description="addresses that you were given, separated by commas; never guess one")
    subject: str = Field(min_length=1)
    body: str = Field(min_length=1, description="plain text, complete, with no blanks left to fill")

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
    needs_grant = True
    arguments = Mail

    def __init__(self, smtp: Smtp) -> None:
        self._smtp = smtp

    def show(self, arguments: Mail) -> str:
        return f"From: {self._smtp.sender}\nTo: {arguments.to}\nSubject: {arguments.subject}\n\n{arguments.body}"

    async def run(self, ctx: JobContext, arguments: Mail) -> Output:
        return await asyncio.to_thread(self._send, arguments)

    def _send(self, mail: Mail) -> Output:
        _, sender = parseaddr(self._smtp.sender or "")
        message = EmailMessage(policy.SMTP.clone(refold_source="none"))
        message["From"], message["To"] = self._smtp.sender, mail.to
        # Assigned as usual, an encoded word in the subject would be decoded, line breaks and all.
        plain = mail.subject.isascii() and mail.subject.isprintable() and "=?" not in mail.subject
        message.set_raw("Subject", Header(mail.subject, None if plain else "utf-8", header_name="Subject").encode())
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
        message.set_content(mail.body, cte="quoted-printable")
        with closing(self.connect()) as server:
            try:
                # `send_message` would turn a line's leading "From " into ">From ", which nobody approved.
                refused = server.sendmail(sender, mail.to.split(", "), message.as_bytes())
            except smtplib.SMTPRecipientsRefused:
                raise ToolError(f"The mail server refused the address {mail.to}.") from None
            except (smtplib.SMTPResponseException, smtplib.SMTPNotSupportedError) as error:
                raise ToolError(f"The mail server refused it ({_describe(error)}).") from None
            except OSError:
                raise OutcomeUnknown("the connection to the mail server broke while sending") from None
            with suppress(OSError):  # the mail is accepted, however the goodbye goes
                server.quit()
        reached = ", ".join(address for address in mail.to.split(", ") if address not in refused)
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


def _describe(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        return f"{error.smtp_code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
    return "the login is not ASCII" if isinstance(error, UnicodeError) else str(error).rstrip(".")
