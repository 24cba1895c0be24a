"""Converts a SmolLM2 or Qwen model, or a MiniLM embedder, from safetensors to GGUF.

It needs no torch. Neither PyPI nor conda-forge carries llama.cpp's own converter.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from job import Json, draft_of, read_json
from numpy.typing import NDArray

Tensor = NDArray[np.float32]

# Four-bit weights are smaller, but slower in a llama.cpp built without AVX2, as conda-forge's is.
QUANTISATION = gguf.GGMLQuantizationType.Q8_0
DECODERS = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
QWEN_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
UNUSED_TENSORS = ("embeddings.position_ids", "pooler.")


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
    return weight.reshape(heads, 2, -1, *weight.shape[1:]).swapaxes(1, 2).reshape(weight.shape)


def add_sizes(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])


def name_splitter(tokenizer: Json) -> str:
    """GGUF names a pre-tokeniser rather than describing it, and a wrong name fails silently."""
    first = tokenizer["pre_tokenizer"] or {}
    stages = first.get("pretokenizers", [first])
    kinds = [stage.get("type") for stage in stages]
    if kinds == ["Digits", "ByteLevel"]:
        return "smollm"
    if kinds == ["ByteLevel"] and stages[0].get("use_regex"):
        return "gpt-2"
    if kinds == ["Split", "ByteLevel"] and stages[0]["pattern"].get("Regex") == QWEN_SPLIT:
        return "qwen2"
    raise ValueError("its tokeniser is not SmolLM's, Qwen's or GPT-2's")


def add_byte_pair_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    """A model may have more rows than its tokeniser has tokens."""
    tokenizer = read_json(folder / "tokenizer.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(name_splitter(tokenizer))
    kinds = gguf.TokenType
    known = {id: (token, kinds.NORMAL) for token, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        known[added["id"]] = (
            added["content"],
            (kinds.CONTROL if added["special"] else kinds.USER_DEFINED),
        )
    rows = [known.get(id, (f"[PAD{id}]", kinds.UNUSED)) for id in range(size)]
    writer.add_token_list([token for token, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    special = gguf.SpecialVocab(folder, load_merges=True)
    special.add_special_token["bos"] = False  # a chat template adds its own
    special.add_to_gguf(writer, quiet=True)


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
    whole_blocks = weight.shape[-1] % gguf.GGML_QUANT_SIZES[QUANTISATION][0] == 0
    if weight.ndim == 1 or not whole_blocks or name.startswith(("position_embd", "token_types")):
        writer.add_tensor(name, weight)
    else:
        writer.add_tensor(name, gguf.quantize(weight, QUANTISATION), raw_dtype=QUANTISATION)


def read_weights(folder: Path, config: Json, kind: gguf.MODEL_ARCH) -> Iterator[tuple[str, Tensor]]:
    """Under the names that llama.cpp has for them."""
    names = gguf.get_tensor_name_map(kind, config["num_hidden_layers"])
    for shard in sorted(folder.glob("model*.safetensors")):
        for source_name, weight in read_tensors(shard):
            name = names.get_name(source_name, try_suffixes=(".weight", ".bias"))
            if name is None:
                raise ValueError(f"unknown tensor {source_name}")
            yield name, weight


def add_decoder(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise ValueError("rope scaling is not supported")
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    width = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_head_count_kv(shared_heads)
    writer.add_key_length(width)
    writer.add_value_length(width)
    writer.add_rope_dimension_count(width)
    writer.add_rope_freq_base(rope.get("rope_theta") or config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_byte_pair_tokenizer(writer, folder, config["vocab_size"])
    kind = DECODERS[config["model_type"]]
    for name, weight in read_weights(folder, config, kind):
        if kind == gguf.MODEL_ARCH.LLAMA and ".attn_q." in name:
            weight = interleave_halves(weight, heads)
        elif kind == gguf.MODEL_ARCH.LLAMA and ".attn_k." in name:
            weight = interleave_halves(weight, shared_heads)
        add_weight(writer, name, weight)


def add_bert(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    add_wordpiece_tokenizer(writer, folder)
    for name, weight in read_weights(folder, config, gguf.MODEL_ARCH.BERT):
        add_weight(writer, name, weight)


def convert(folder: Path, output: Path) -> None:
    """`output` appears whole or not at all."""
    config = read_json(folder / "config.json")
    architecture = config["model_type"]
    if architecture not in (*DECODERS, "bert"):
        raise ValueError(f"its architecture is {architecture}, not Llama, Qwen2 or Qwen3")
    with draft_of(output) as draft:
        writer = gguf.GGUFWriter(draft, architecture)
        writer.add_name(output.stem)
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        add_sizes(writer, config)
        (add_decoder if architecture in DECODERS else add_bert)(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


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
