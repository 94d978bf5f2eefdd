"""An embedding model that needs no download: texts are alike where they share words, or words of the same meaning."""

import re
import zlib

import numpy as np

from crows.models.embeddings import WIDTH

SAME = {"invitation": "invite", "gathering": "party", "automobile": "car"}


class Meanings:
    def __init__(self):
        self.available = True
        self.texts = []

    async def embed(self, texts):
        if not self.available:
            return None
        self.texts += texts
        rows = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w{3,}", text.lower().partition("\n")[0]) or ["nothing"]:
                row[zlib.crc32(SAME.get(word, word).encode()) % WIDTH] += word not in ("the", "write")
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
