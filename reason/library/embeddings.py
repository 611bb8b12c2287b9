"""Embed passages with a small local model."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reason_contracts.errors import ConfigurationError
from reason_contracts.extras import require

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_MAX_TOKENS = 256
# Little-endian 16-bit floats.
STORED_TYPE = "<f2"


def is_installed() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))


def _model_files(model: str) -> list[str]:
    """Return the paths of the tokenizer and the weights. They are downloaded only if they are not cached."""
    if Path(model).is_dir():
        return [str(Path(model, name)) for name in _FILES]
    hub = require("huggingface_hub", extra="embeddings")
    require("huggingface_hub.constants", extra="embeddings").HF_HUB_DISABLE_TELEMETRY = True
    with suppress(OSError):
        return [hub.hf_hub_download(model, name, local_files_only=True) for name in _FILES]
    return [hub.hf_hub_download(model, name) for name in _FILES]


class Embedder:
    def __init__(self, model: str) -> None:
        runtime, tokenizers = (require(name, extra="embeddings") for name in ("onnxruntime", "tokenizers"))
        runtime.disable_telemetry_events()
        try:
            vocabulary, weights = _model_files(model)
            self._tokenizer = tokenizers.Tokenizer.from_file(vocabulary).compile()
            self._session = runtime.InferenceSession(weights, providers=["CPUExecutionProvider"])
        # These libraries have no common base class for errors.
        except Exception as error:
            raise ConfigurationError(
                f"the embedding model {model} cannot be loaded ({type(error).__name__}); check the network, "
                f"give `library add --embedding-model` a folder with {' and '.join(_FILES)}, or pass --keywords"
            ) from None
        self._truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)

    def vector(self, text: str) -> Any:
        import numpy as np

        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: feeds[each.name] for each in self._session.get_inputs()})[0]
        mean = tokens[0].mean(axis=0)
        return mean / ((mean**2).sum() ** 0.5 + 1e-9)

    def stored(self, texts: Sequence[str]) -> bytes:
        """Return the vectors of `texts` as a library stores them."""
        return b"".join(self.vector(text).astype(STORED_TYPE).tobytes() for text in texts)


embedder = cache(Embedder)
