"""Writes a GGUF model that ignores its prompt and recites a script.

It is a GPT-2 whose one block and whose token embeddings are all zeros, so its last layer sees only
the position's embedding. That is the code of the next token, and the output layer holds every
token's code. The tokenizer has no merges that text can reach, so a prompt is read as markers and
single bytes, and its length does not depend on the script's tokens.
"""

from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

from playground.engines.servers.script import Script

_WIDTH = 64
# Two codes differ in at least two places, so the right token's logit leads by four times this.
_SHARPNESS = 8
# Servers round a context up to this, and keep a few places of it free.
_CONTEXT_STEP = 256
_PRINTABLE = (*range(33, 127), *range(161, 173), *range(174, 256))
_UNPRINTABLE = [byte for byte in range(256) if byte not in _PRINTABLE]
# GPT-2 spells each byte as a printable character.
_LETTERS = [chr(b if b in _PRINTABLE else 256 + _UNPRINTABLE.index(b)) for b in range(256)]
# The loader wants one merge, and these two bytes are in no UTF-8.
_MERGE = (_LETTERS[0xFE], _LETTERS[0xFF])


def context_for(script: Script, prompt_tokens: int) -> int:
    """The positions that the model has, which the server must be told to use."""
    return ((prompt_tokens + len(script.tokens)) // _CONTEXT_STEP + 2) * _CONTEXT_STEP


def vocabulary_of(script: Script) -> tuple[list[str], list[int]]:
    """Every token as the file spells it, and the ids of the script's tokens."""

    def spell(token: str) -> str:
        if token in script.markers:
            return token
        return "".join(_LETTERS[byte] for byte in token.encode(errors="surrogatepass"))

    spelled = [spell(token) for token in script.tokens]
    vocabulary = list(dict.fromkeys([*_LETTERS, "".join(_MERGE), *script.markers, *spelled]))
    ids = {token: number for number, token in enumerate(vocabulary)}
    return vocabulary, [ids[token] for token in spelled]


def write_model(
    path: Path, script: Script, prompt_tokens: int, chat_template: str | None = None
) -> None:
    """It recites after a prompt of exactly `prompt_tokens`, and ends its turn anywhere else.

    To learn that number, ask a server about a model of `script.silent()` that has room to spare.
    """
    vocabulary, ids = vocabulary_of(script)
    stop, codes = vocabulary.index(script.stop), _codes(len(vocabulary))
    due = np.full(context_for(script, prompt_tokens), stop)
    due[prompt_tokens - 1 : prompt_tokens - 1 + len(ids)] = ids

    model = gguf.GGUFWriter(path, "gpt2")
    model.add_context_length(len(due))
    model.add_embedding_length(_WIDTH)
    model.add_feed_forward_length(_WIDTH)
    model.add_block_count(1)
    model.add_head_count(1)
    model.add_layer_norm_eps(1e-5)
    model.add_file_type(gguf.LlamaFileType.ALL_F32)
    _add_tokenizer(model, script, vocabulary, stop)
    if chat_template:
        model.add_chat_template(chat_template)
    model.add_tensor("token_embd.weight", np.zeros_like(codes))
    model.add_tensor("position_embd.weight", codes[due])
    model.add_tensor("output.weight", codes * _SHARPNESS)
    for norm in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        model.add_tensor(f"{norm}.weight", np.ones(_WIDTH, np.float32))
        model.add_tensor(f"{norm}.bias", np.zeros(_WIDTH, np.float32))
    for layer, rows in {"attn_qkv": 3, "attn_output": 1, "ffn_up": 1, "ffn_down": 1}.items():
        model.add_tensor(f"blk.0.{layer}.weight", np.zeros((rows * _WIDTH, _WIDTH), np.float32))
        model.add_tensor(f"blk.0.{layer}.bias", np.zeros(rows * _WIDTH, np.float32))
    model.write_header_to_file()
    model.write_kv_data_to_file()
    model.write_tensors_to_file()
    model.close()


def _codes(count: int) -> NDArray[np.float32]:
    """An id's bits as signs, and then their opposites, so that layer norm changes nothing."""
    bits = (np.arange(count)[:, None] >> np.arange(_WIDTH // 2)) & 1
    return np.hstack([bits * 2 - 1, 1 - bits * 2]).astype(np.float32)


def _add_tokenizer(
    model: gguf.GGUFWriter, script: Script, vocabulary: list[str], stop: int
) -> None:
    kinds = dict.fromkeys(script.markers, gguf.TokenType.USER_DEFINED)
    kinds |= dict.fromkeys(script.special, gguf.TokenType.CONTROL)
    model.add_tokenizer_model("gpt2")
    model.add_tokenizer_pre("gpt-2")
    model.add_token_list(vocabulary)
    model.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in vocabulary])
    model.add_token_merges([" ".join(_MERGE)])
    model.add_bos_token_id(stop)
    model.add_eos_token_id(stop)
    model.add_add_bos_token(False)
