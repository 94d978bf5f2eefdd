"""Take in a file that a person has sent: keep its bytes, and read it for the crows and for the list reader."""

import asyncio
from collections.abc import Collection

from crows.documents.document import Unreadable
from crows.documents.reading import bounds_of, read_content
from crows.engine.store import FileStore
from crows.events.files import StoredPicture
from crows.events.people import Attachment
from crows.lists.handing import is_document
from crows.redaction import redact_own
from crows.settings import Limits


async def receive_file(store: FileStore, name: str, data: bytes, limits: Limits) -> Attachment:
    """Store and read a file. One that cannot be read comes back with its fault."""
    digest = ""
    try:
        bounds_of(limits).check_size(len(data))
        digest = await asyncio.to_thread(store.put, data)
        document = await read_content(data, name, limits)
        pictures = [
            StoredPicture(digest=await asyncio.to_thread(store.put, one.data), media_type=one.media_type, page=one.page)
            for one in document.pictures
        ]
    except Unreadable as error:
        return Attachment(name=name, text="", material=True, digest=digest, fault=str(error))
    except OSError as error:
        return Attachment(name=name, text="", material=True, fault=f"crows could not keep it: {error.strerror}.")
    material = is_document(document)
    return Attachment(
        name=name,
        text=document.text,
        material=material,
        kind=document.kind,
        about=document.about,
        digest=digest,
        pictures=pictures,
        as_list="" if material else document.verbatim,
    )


def without_secrets(file: Attachment, known: Collection[str]) -> Attachment:
    return file.model_copy(update={"text": redact_own(file.text, known), "as_list": redact_own(file.as_list, known)})
