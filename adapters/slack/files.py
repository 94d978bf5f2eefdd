"""The first release's `Files`, for programs that import it. crows itself uses `downloads` and `uploads`."""

import warnings

from adapters.slack import uploads
from adapters.slack.api import Json
from adapters.slack.downloads import Downloads, is_slacks
from crows.port import Attachment, Place, Upload

__all__ = ["Files", "is_slacks"]

warnings.warn(f"{__name__} has moved to adapters.slack.downloads and uploads.", DeprecationWarning, stacklevel=2)


class Files(Downloads):
    async def read(self, files: list[Json]) -> tuple[tuple[Attachment, ...], str]:
        """Those that could be read, and a line for the person on each of the others."""
        taken = await self.take_all(files)
        faults = (f"I could not read {file.name}. {file.fault}" for file in taken if file.fault)
        return tuple(file for file in taken if not file.fault), "\n".join(faults)

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        await uploads.upload(self._api, self._session, place, Upload(name, data), {})
