"""The entry point to the formats for other tools. Each is a module with `render`, imported when asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reason.reports.report import Report

FORMATS = ("junit", "sarif", "markdown", "github", "html")


def render(format: str, report: "Report") -> str:
    if format not in FORMATS:
        raise ValueError(f"{format!r} is not one of {', '.join(FORMATS)}")
    text: str = import_module(f"reason.reports.{format}").render(report)
    return text
