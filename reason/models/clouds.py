"""Base URLs and request signing for Vertex and Bedrock, with credentials from each cloud's own SDK."""

import os
import re
from collections.abc import Callable
from typing import TypeVar

from reason.models.hosted import Signer
from reason.models.wires import bearer
from reason_contracts.errors import ConfigurationError, CredentialsError
from reason_contracts.extras import require
from reason_resolvers.timeout import within

Result = TypeVar("Result")

TIMEOUT_SECONDS = 20.0
_GOOGLE_FAILURE = "Google Cloud gave no credentials ({}); run: gcloud auth application-default login"
_BEDROCK = "https://bedrock-runtime.{}.amazonaws.com"
_AWS_FAILURE = "AWS gave no credentials ({}); run: aws configure"


def vertex() -> tuple[str, Signer]:
    auth, requests = (require(name, extra="vertex") for name in ("google.auth", "google.auth.transport.requests"))
    credentials, project = _call_sdk(
        _GOOGLE_FAILURE, lambda: auth.default(["https://www.googleapis.com/auth/cloud-platform"])
    )
    project, location = address_part("GOOGLE_CLOUD_PROJECT", project), address_part("GOOGLE_CLOUD_LOCATION", "global")
    hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    host = hosts.get(location, f"{location}-aiplatform")

    def sign(url: str, body: bytes) -> dict[str, str]:
        if not credentials.valid:
            _call_sdk(_GOOGLE_FAILURE, lambda: credentials.refresh(requests.Request()))
        quota_project = credentials.quota_project_id
        return bearer(credentials.token) | ({"x-goog-user-project": quota_project} if quota_project else {})

    return f"https://{host}.googleapis.com/v1/projects/{project}/locations/{location}/publishers/google", sign


def bedrock() -> tuple[str, Signer]:
    token, region = os.environ.get("AWS_BEARER_TOKEN_BEDROCK", "").strip(), os.environ.get("AWS_DEFAULT_REGION")
    if token and (region or os.environ.get("AWS_REGION")):
        return _BEDROCK.format(address_part("AWS_REGION", region)), lambda url, body: bearer(token)
    sessions, auth, requests = (require(f"botocore.{n}", extra="bedrock") for n in ("session", "auth", "awsrequest"))
    session = sessions.get_session()
    region = address_part("AWS_REGION", _call_sdk(_AWS_FAILURE, lambda: session.get_config_variable("region")))

    def sign(url: str, body: bytes) -> dict[str, str]:
        if token:
            return bearer(token)
        if (found := _call_sdk(_AWS_FAILURE, session.get_credentials)) is None:
            raise CredentialsError(_AWS_FAILURE.format("none are set up"))
        request = requests.AWSRequest("POST", url, data=body)
        auth.SigV4Auth(_call_sdk(_AWS_FAILURE, found.get_frozen_credentials), "bedrock", region).add_auth(request)
        return dict(request.headers.items())

    return _BEDROCK.format(region), sign


def address_part(variable: str, default: str | None = None) -> str:
    """Read a variable that becomes part of a URL, and refuse characters that could change the host."""
    if not re.fullmatch(r"[A-Za-z0-9-]+", value := os.environ.get(variable) or default or ""):
        raise ConfigurationError(f"this provider needs {variable}, in letters, digits and dashes; set it")
    return value


def _call_sdk(message: str, call: Callable[[], Result]) -> Result:
    """Run `call` with a timeout, and raise any failure as a CredentialsError with `message`."""
    try:
        return within(TIMEOUT_SECONDS, call)
    except Exception as error:  # Each credential source has its own errors, whose text could hold a secret.
        raise CredentialsError(message.format(type(error).__name__)) from None
