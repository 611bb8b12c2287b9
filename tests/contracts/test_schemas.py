import json

import jsonschema
import pytest

from reason_contracts.codec import to_json
from reason_contracts.schemas import KINDS, published
from tests.support import FIXTURES, PROJECT, validator


def test_the_stored_schemas_are_those_of_the_classes():
    stored = {path.name: path.read_bytes() for path in (PROJECT / "schemas").iterdir()}
    assert stored == {f"{kind}.schema.json": to_json(published(kind).schema) for kind in KINDS}, "run `make schemas`"


def test_the_command_prints_a_valid_schema(shell):
    code, result = shell.json("schema", "input")
    assert (code, result["schema"]) == (0, validator("input").schema)
    jsonschema.Draft202012Validator.check_schema(result["schema"])


@pytest.mark.parametrize(("kind", "name"), [("input", "input"), ("candidate", "agent"), ("artifact", "artifact")])
def test_a_schema_tells_a_sample_from_a_mistake(kind, name):
    sample = json.loads((FIXTURES / f"formats/artifact-v1/{name}.json").read_text())
    validator(kind).validate(sample)
    assert not validator(kind).is_valid(sample | {"claims": 1})
