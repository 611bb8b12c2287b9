"""Which model a request uses, and opening it."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import attrs

from reason.evidence.destinations import RECORDING, Destination
from reason.evidence.disk import StrPath
from reason.evidence.progress import observer
from reason.evidence.redaction import Redactor
from reason.models.connecting import connect
from reason.models.model import Model
from reason.models.qualifications import SHORT_REPLY_TOKENS, recorded
from reason.models.recording import Recorder
from reason.settings.layers import Settings
from reason_contracts.budget import Meter


class ModelOptions(NamedTuple):
    """`record` is a file to save the calls in. `before_call` may raise, to stop the work before its next call."""

    settings: Settings
    record: StrPath | None = None
    before_call: Callable[[], None] = lambda: None

    def open(self, *, heed_tier: bool = True) -> Model:
        run, progress = self.settings.config.run, observer().progress
        if heed_tier and run.provider and run.prompts is None and (known := recorded(run)) and known.tier != "full":
            run = attrs.evolve(run, prompts="short")
        # A small model that rambles would otherwise do so for minutes.
        if run.prompts == "short" and self.settings.origins["run.max_tokens"] == "default":
            run = attrs.evolve(run, max_tokens=SHORT_REPLY_TOKENS)
        model = connect(run, Meter(run))
        model.censor = Redactor(os.environ).text
        model.watchers.append(lambda _: self.before_call())
        model.watchers.append(lambda _: progress(f"asking {model.name}, call {model.meter.spent.model_calls}", 0, 0))
        if self.record is not None:
            save = partial(Destination(self.record, RECORDING).write, mode=0o600)
            model.recorders.append(Recorder(model.provider, model.name, save))
        return model
