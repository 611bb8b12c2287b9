"""Passages as vectors, by a small local model, and how near each is to a query."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reason.library.index import Index
from reason_contracts.errors import ConfigurationError
from reason_contracts.extras import require

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_MAX_TOKENS = 256
# A passage's own share of its nearness; the rest is that of its section and its document.
_OWN_SHARE = 0.6


def is_installed() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))


def _files_of(model: str) -> list[str]:
    """A model that has been downloaded is used without asking the hub again."""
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
            vocabulary, weights = _files_of(model)
            self._tokenizer = tokenizers.Tokenizer.from_file(vocabulary).compile()
            self._session = runtime.InferenceSession(weights, providers=["CPUExecutionProvider"])
        # These libraries share no class of error.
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
        return _unit(tokens[0].mean(axis=0))

    def stored(self, texts: Sequence[str]) -> bytes:
        return b"".join(self.vector(text).astype("<f2").tobytes() for text in texts)


embedder = cache(Embedder)


def _unit(vectors: Any) -> Any:
    return vectors / ((vectors**2).sum(axis=-1, keepdims=True) ** 0.5 + 1e-9)


class Space:
    """A library's vectors. That of a section or a document is the mean of its passages', so that a broad question
    finds the part that is about it as a whole."""

    def __init__(self, index: Index, model: str) -> None:
        import numpy as np

        places, data = index.vectors()
        self.keys, documents, sections = np.array(places).T
        self._embedder = embedder(model)
        self._vectors = np.frombuffer(data, "<f2").astype(np.float32).reshape(len(places), -1)
        self._wholes = []
        new_document = np.diff(documents, prepend=-1) != 0
        for begins in (new_document, new_document | (np.diff(sections, prepend=-1) != 0)):
            means = _unit(np.add.reduceat(self._vectors, np.flatnonzero(begins)))
            self._wholes.append((means, begins.cumsum() - 1))

    def nearness(self, query: str) -> Any:
        """From 0 to 1, in the order of `keys`."""
        wanted = self._embedder.vector(query)
        around = sum((means @ wanted)[owner] for means, owner in self._wholes) / len(self._wholes)
        return (_OWN_SHARE * (self._vectors @ wanted) + (1 - _OWN_SHARE) * around).clip(0, 1)
