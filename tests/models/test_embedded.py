"""The embedded model's plumbing, with no download. `make test-model` runs the model itself."""

import io
import json

import gguf
import huggingface_hub
import numpy as np
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError
from rich.console import Console

from crows.errors import CrowsError
from crows.models.embedded import weights
from crows.models.embedded.server import EmbeddedServer
from crows.settings import Embedded

QUERY = np.repeat(np.arange(8, dtype=np.float32)[:, None], 32, axis=1)  # each row holds its own number


def write_tiny_model(folder):
    folder.mkdir()
    sizes = dict.fromkeys(["max_position_embeddings", "hidden_size", "intermediate_size"], 32)
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 1, "eos_token_id": 2}
    (folder / "config.json").write_text(json.dumps(config | sizes | {"rope_theta": 1e4, "rms_norm_eps": 1e-6}))
    added = [{"id": 2, "content": "<end>", "special": True}]
    tokenizer = {"model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]}, "added_tokens": added}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "chat_template.jinja").write_text("{{ messages }}")
    data = (QUERY.view(np.uint32) >> 16).astype(np.uint16).tobytes()
    entry = {"dtype": "BF16", "shape": QUERY.shape, "data_offsets": [0, len(data)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    return folder


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise LocalEntryNotFoundError("403 Forbidden\nand more")

    monkeypatch.setattr(weights, "user_cache_path", lambda *arguments, **options: tmp_path / "cache")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    return lambda: weights.fetch_weights(Embedded(), Console(file=io.StringIO()))


def test_where_the_ready_made_file_is_refused_the_makers_weights_are_quantized_once(tmp_path, monkeypatch, fetch):
    sources = [write_tiny_model(tmp_path / "makers")]
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *arguments, **options: sources.pop())

    assert fetch() == fetch()

    [tensor] = gguf.GGUFReader(fetch()).tensors
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:, 0]
    assert (tensor.name, rows.round().tolist()) == ("blk.0.attn_q.weight", [0, 2, 1, 3, 4, 6, 5, 7])


def test_a_download_that_fails_is_one_line_with_the_way_out(fetch):
    with pytest.raises(CrowsError, match=r"^Could not fetch .*\(403 Forbidden\)\. .*OPENAI_BASE_URL.*$"):
        fetch()


async def test_a_file_that_is_no_model_is_one_line_too(tmp_path, monkeypatch):
    monkeypatch.setattr("crows.models.embedded.server.cache_folder", lambda: tmp_path)
    (tmp_path / "broken.gguf").write_text("not a model")
    server = EmbeddedServer(tmp_path / "broken.gguf", Embedded(), tmp_path / "embedded.log")

    with pytest.raises(CrowsError, match="did not start"):
        await server.url()
    await server.close()
