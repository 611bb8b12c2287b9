"""How a model is asked for claims."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reason.evidence.context import read_context
from reason.evidence.load import Evidence


class ProposalOptions(NamedTuple):
    """The model may read the `context`, by name, and the `context_files`. Neither supports a claim."""

    context: Mapping[str, str] = {}
    context_files: Sequence[str] = ()
    repairs: int = 2
    samples: int = 1
    seed: int | None = None

    def with_files_read(self, evidence: Evidence) -> "ProposalOptions":
        """The same, with the files among the `context`. None of them may be private in the `evidence`."""
        read = read_context(self.context_files, evidence.private_files)
        return self._replace(context={**self.context, **read}, context_files=())
