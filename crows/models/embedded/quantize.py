"""Turn the makers' bf16 safetensors into a 4-bit GGUF file, without torch."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

Kind = gguf.GGMLQuantizationType


def quantize(source: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.SMOLLM3])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    _add_tokenizer(writer, source, config["eos_token_id"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = list(_read_tensors(source))
    for done, (name, bf16) in enumerate(tensors, 1):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs rotary dimensions side by side
            bf16 = bf16.reshape(count, 2, -1, bf16.shape[1]).swapaxes(1, 2).reshape(bf16.shape)
        weights = (bf16.astype(np.uint32) << 16).view(np.float32)
        kind = Kind.F32 if weights.ndim == 1 else Kind.Q8_0 if "embed_tokens" in name else Kind.Q4_0
        known_as = names.get_name(name, try_suffixes=[".weight"]) or name
        writer.add_tensor(known_as, gguf.quantize(weights, kind), raw_dtype=kind)
        progress(done, len(tensors))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path, end_token: int) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = (
            added["content"],
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED,
        )
    ordered = [tokens[number] for number in range(len(tokens))]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(end_token)
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text(encoding="utf-8"))


def _read_tensors(source: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    for shard in sorted(source.glob("*.safetensors")):
        with shard.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(header_size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if entry["dtype"] != "BF16":
                raise ValueError(f"{name} is {entry['dtype']}, not BF16")
            offset = 8 + header_size + entry["data_offsets"][0]
            yield name, np.memmap(shard, np.uint16, "r", offset, tuple(entry["shape"]))
