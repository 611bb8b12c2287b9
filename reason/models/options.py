"""Which model a request uses, and opening it."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import attrs

from reason.evidence.destinations import RECORDING, Destination
from reason.evidence.disk import StrPath
from reason.evidence.progress import observer
from reason.evidence.redaction import Redactor
from reason.models.connecting import connect
from reason.models.model import Model
from reason.models.qualifications import SHORT_REPLY_TOKENS, is_small
from reason.models.recording import Recorder, load
from reason.settings.layers import Settings
from reason_contracts.budget import Meter


class ModelOptions(NamedTuple):
    """`record` is a file to save the calls in. Each of `on_open` is given the model, and may add watchers."""

    settings: Settings
    record: StrPath | None = None
    on_open: Sequence[Callable[[Model], None]] = ()

    def open(self, *, heed_tier: bool = True) -> Model:
        run, progress = self.settings.config.run, observer().progress
        if run.prompts is None and run.provider == "replay" and run.model:
            run = attrs.evolve(run, prompts=load(Path(run.model)).prompts)
        elif run.prompts is None and heed_tier and run.provider and is_small(run):
            run = attrs.evolve(run, prompts="short")
        # A small model that rambles would otherwise do so for minutes.
        if run.prompts == "short" and self.settings.origins["run.max_tokens"] == "default":
            run = attrs.evolve(run, max_tokens=SHORT_REPLY_TOKENS)
        model = connect(run, Meter(run))
        model.censor = Redactor(os.environ).text
        for prepare in self.on_open:
            prepare(model)
        model.watchers.append(lambda _: progress(f"asking {model.name}, call {model.meter.spent.model_calls}", 0, 0))
        if self.record is not None:
            save = partial(Destination(self.record, RECORDING).write, mode=0o600)
            model.recorders.append(Recorder(model.provider, model.name, run.prompts or "full", save))
        return model
