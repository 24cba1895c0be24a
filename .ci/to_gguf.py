"""Converts a SmolLM2 chat model or a MiniLM embedder from safetensors to GGUF, without torch."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Tensor = NDArray[np.float32]

# Four-bit weights are smaller, but slower in a llama.cpp built without AVX2, as conda-forge's is.
QUANTISATION = gguf.GGMLQuantizationType.Q8_0
UNUSED_TENSORS = ("embeddings.position_ids", "pooler.")


def read_json(path: Path) -> Json:
    document: Json = json.loads(path.read_text(encoding="utf-8"))
    return document


def read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """A safetensors file is the length of a JSON index, the index, then the raw tensors."""
    raw = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    index = json.loads(raw[8:start].tobytes())
    index.pop("__metadata__", None)
    for name, entry in index.items():
        begin, end = (start + offset for offset in entry["data_offsets"])
        if end > len(raw):
            raise ValueError(f"{path} is cut short")
        if name.startswith(UNUSED_TENSORS):
            continue
        if entry["dtype"] == "F32":
            weight = np.array(raw[begin:end].view("<f4"), np.float32)
        elif entry["dtype"] == "BF16":  # numpy has no such type: it is the upper half of a float32
            weight = (raw[begin:end].view("<u2").astype(np.uint32) << 16).view(np.float32)
        else:
            raise ValueError(f"{name} is {entry['dtype']}; only F32 and BF16 are supported")
        yield name, weight.reshape(entry["shape"])


def interleave_halves(weight: Tensor, heads: int) -> Tensor:
    """Rotary embedding pairs a head's two halves in transformers, and neighbours in llama.cpp."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_sizes(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])


def add_smollm_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    settings = read_json(folder / "tokenizer_config.json")
    # GGUF names a pre-tokeniser rather than describing it, and a wrong name fails silently.
    stages = (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", [])
    if [stage["type"] for stage in stages] != ["Digits", "ByteLevel"]:
        raise ValueError("only SmolLM's tokeniser is supported")

    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    control = {added["content"] for added in tokenizer["added_tokens"] if added["special"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_unk_token_id(ids[settings["unk_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def add_wordpiece_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    """WordPiece marks the pieces that continue a word, and llama.cpp those that start one."""
    tokenizer = read_json(folder / "tokenizer.json")
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    control = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("bert")
    writer.add_token_list(
        [t if t in control else t[2:] if t.startswith("##") else f"\u2581{t}" for t in tokens]
    )
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_bos_token_id(ids["[CLS]"])
    writer.add_sep_token_id(ids["[SEP]"])
    writer.add_unk_token_id(ids["[UNK]"])


def add_weight(writer: gguf.GGUFWriter, name: str, weight: Tensor) -> None:
    if weight.ndim == 1 or name.startswith(("position_embd", "token_types")):
        writer.add_tensor(name, weight)
    else:
        writer.add_tensor(name, gguf.quantize(weight, QUANTISATION), raw_dtype=QUANTISATION)


def read_weights(folder: Path, config: Json, kind: gguf.MODEL_ARCH) -> Iterator[tuple[str, Tensor]]:
    """Under the names that llama.cpp has for them."""
    names = gguf.get_tensor_name_map(kind, config["num_hidden_layers"])
    for source_name, weight in read_tensors(folder / "model.safetensors"):
        name = names.get_name(source_name, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ValueError(f"unknown tensor {source_name}")
        yield name, weight


def add_llama(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    if config.get("rope_scaling"):
        raise ValueError("rope scaling is not supported")
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_smollm_tokenizer(writer, folder)
    for name, weight in read_weights(folder, config, gguf.MODEL_ARCH.LLAMA):
        if name.endswith("attn_q.weight"):
            weight = interleave_halves(weight, config["num_attention_heads"])
        elif name.endswith("attn_k.weight"):
            weight = interleave_halves(weight, config["num_key_value_heads"])
        add_weight(writer, name, weight)


def add_bert(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    add_wordpiece_tokenizer(writer, folder)
    for name, weight in read_weights(folder, config, gguf.MODEL_ARCH.BERT):
        add_weight(writer, name, weight)


ARCHITECTURES = {"llama": add_llama, "bert": add_bert}


def convert(folder: Path, output: Path) -> None:
    """`output` appears whole or not at all."""
    config = read_json(folder / "config.json")
    architecture = config["model_type"]
    if architecture not in ARCHITECTURES:
        raise ValueError("only the Llama and BERT architectures are supported")
    partial = output.with_name(f"{output.name}.{os.getpid()}.part")
    writer = gguf.GGUFWriter(partial, architecture)
    try:
        writer.add_name(output.stem)
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        add_sizes(writer, config)
        ARCHITECTURES[architecture](writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds model.safetensors and its JSON files")
    parser.add_argument("output", type=Path, help="the GGUF file to write")
    args = parser.parse_args()
    try:
        convert(args.folder, args.output)
    except KeyError as key:
        sys.exit(f"cannot convert {args.folder}: its settings lack {key}")
    except (OSError, ValueError) as error:
        sys.exit(f"cannot convert {args.folder}: {error}")


if __name__ == "__main__":
    main()
