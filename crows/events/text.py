"""Words by people and models, which the database holds once and refers to by number."""

from typing import Annotated, Protocol

from pydantic import BeforeValidator, PlainSerializer, SerializationInfo, ValidationInfo
from pydantic.fields import FieldInfo


class Texts(Protocol):
    def keep(self, text: str) -> int: ...

    def recall(self, number: int) -> str: ...


def _load(value: object, info: ValidationInfo) -> object:
    texts: Texts | None = info.context
    if texts is not None and isinstance(value, int):
        return texts.recall(value)
    if isinstance(value, str) and not value.isascii():
        # JSON can carry half an emoji, which SQLite and HTTP clients refuse to encode.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value


def _store(value: str, info: SerializationInfo) -> int | str:
    texts: Texts | None = info.context
    return value if texts is None else texts.keep(value)


_LOADED = BeforeValidator(_load)

Text = Annotated[str, _LOADED, PlainSerializer(_store)]
"""Text that is stored once. It is a plain string in memory, and a reference when a `Texts` is the context."""


def is_text(field: FieldInfo) -> bool:
    return _LOADED in field.metadata
