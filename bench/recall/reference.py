"""Print the reference vector of each line of standard input, for `bench recall --reference`.

It computes the model from its definition in NumPy, with the SentencePiece library, and so
shares no code with abumi. Needs: pip install huggingface_hub ml_dtypes numpy safetensors scipy sentencepiece
"""

import json
import sys

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from sentencepiece import SentencePieceProcessor

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
LAYERS, HEADS, FIRST_POSITION = 6, 12, 2
START, END, UNKNOWN = 0, 2, 3

tokenizer = SentencePieceProcessor(hf_hub_download(MODEL, "sentencepiece.bpe.model", revision=REVISION))
tensors = load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))
weights = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}


def linear(x, name):
    return x @ weights[name + ".weight"].T + weights[name + ".bias"]


def norm(x, name):
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
    return x * weights[name + ".LayerNorm.weight"] + weights[name + ".LayerNorm.bias"]


def attend(x, name):
    q, k, v = (linear(x, name + part).reshape(len(x), HEADS, -1).swapaxes(0, 1) for part in ("query", "key", "value"))
    mixed = softmax(q @ k.swapaxes(1, 2) / q.shape[-1] ** 0.5, axis=-1) @ v
    return mixed.swapaxes(0, 1).reshape(x.shape)


def encode(ids):
    x = weights["embeddings.word_embeddings.weight"][ids] + weights["embeddings.token_type_embeddings.weight"][0]
    x = norm(x + weights["embeddings.position_embeddings.weight"][FIRST_POSITION:][: len(ids)], "embeddings")
    for i in range(LAYERS):
        layer = f"encoder.layer.{i}."
        mixed = linear(attend(x, layer + "attention.self."), layer + "attention.output.dense")
        x = norm(x + mixed, layer + "attention.output")
        wide = linear(x, layer + "intermediate.dense")
        x = norm(x + linear(wide * (1 + erf(wide / 2**0.5)) / 2, layer + "output.dense"), layer + "output")
    return x[0]


for line in sys.stdin:
    text = line.strip()
    pieces = [piece + 1 if piece else UNKNOWN for piece in tokenizer.encode(text)[:126]]
    print(json.dumps({"text": text, "vector": encode([START, *pieces, END]).tolist()}))
