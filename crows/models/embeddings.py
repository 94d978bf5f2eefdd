"""Sentence embeddings on the CPU. The model is fetched and loaded at first use, and nothing waits long for it."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from fastembed import TextEmbedding
    from numpy.typing import NDArray

log = logging.getLogger(__name__)

MODEL, FILE, WIDTH = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", 384
_PATIENCE_SECONDS = 20
_RETRY_SECONDS = 3600
_LONGEST = 1000


class Embedder(Protocol):
    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32] | None":
        """A row of length one for each text, or None if the model cannot be had just now."""


class MiniLm:
    def __init__(self) -> None:
        self._loading: asyncio.Task[TextEmbedding | None] | None = None
        self._began = 0.0

    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32] | None":
        import numpy as np

        failed = self._loading is not None and self._loading.done() and self._loading.result() is None
        if self._loading is None or (failed and time.monotonic() > self._began + _RETRY_SECONDS):
            self._loading, self._began = asyncio.create_task(asyncio.to_thread(_try_loading)), time.monotonic()
        await asyncio.wait([self._loading], timeout=max(0, self._began + _PATIENCE_SECONDS - time.monotonic()))
        if not self._loading.done() or (model := self._loading.result()) is None:
            return None
        # One at a time: in a batch, this quantized model gives a text a vector that depends on its neighbours.
        rows = model.embed([text[:_LONGEST] for text in texts], batch_size=1)
        return await asyncio.to_thread(lambda: np.array(list(rows), dtype=np.float32))


def _try_loading() -> "TextEmbedding | None":
    try:
        return _load()
    except Exception as error:  # the hub's client raises its HTTP library's errors, and which library varies
        log.warning("%s cannot be had (%s), so memories are found by their words alone.", MODEL, type(error).__name__)
        return None


@cache
def _load() -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    def get(name: str) -> str:
        with suppress(OSError):
            return hf_hub_download(MODEL, name, local_files_only=True)
        return hf_hub_download(MODEL, name)

    disable_progress_bars()
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"):
        get(name)
    folder = get(FILE)[: -len(FILE)]
    with suppress(ValueError):  # known from an earlier try
        TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), WIDTH, FILE)
    return TextEmbedding(MODEL, cache_dir=folder, specific_model_path=folder, threads=1)
