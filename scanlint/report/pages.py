"""A rule's documentation as text and as Markdown. `python -m scanlint.report.pages FOLDER` writes the pages."""

from __future__ import annotations

import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from scanlint.runner.cache import Cache
from scanlint.runner.catalogue import Description, load_catalogue

_EXAMPLE = r"(?m)^(Bad|Good):\n((?:(?: +.*)?(?:\n|\Z))+)"
_GENERATED = "<!-- Generated from the rules by `python -m scanlint.report.pages docs/rules`. -->\n"


def prose_of(rule: Description) -> str:
    return " ".join(re.sub(_EXAMPLE, "", rule.documentation).split())


def as_text(rule: Description) -> str:
    symptoms = "".join(f"\n    {symptom}" for symptom in rule.symptoms)
    seen = symptoms and f"\n\nThe framework's error contains:{symptoms}"
    return f"{rule.name} ({rule.severity})\n\n{rule.documentation}{seen}\n"


def as_markdown(rule: Description) -> str:
    def example(match: re.Match[str]) -> str:
        return f"\n## {match[1]}\n\n```python\n{textwrap.dedent(match[2]).strip()}\n```\n\n"

    body = re.sub(_EXAMPLE, example, rule.documentation).replace("\n\n\n## ", "\n\n## ").strip()
    symptoms = "\n".join(rule.symptoms)
    seen = symptoms and f"\n## The framework's error contains\n\n```text\n{symptoms}\n```\n"
    return f"# {rule.name}\n\nSeverity: {rule.severity}.\n\n{body}\n{seen}"


def pages(rules: Iterable[Description]) -> dict[str, str]:
    """By file name. Plugins' rules are left out."""
    own = [rule for rule in rules if rule.package in ("scanlint", "scanlint_rules")]
    rows = "".join(
        f"| [{rule.name}]({rule.name}.md) | {rule.severity} | {rule.summary.replace('|', '&#124;')} |\n"
        for rule in own
    )
    index = f"# Rules\n\nEvery rule is on by default.\n\n| Rule | Severity | Reports |\n|---|---|---|\n{rows}"
    texts = {"README.md": index, **{f"{rule.name}.md": as_markdown(rule) for rule in own}}
    return {name: _GENERATED + text for name, text in texts.items()}


def write_pages(folder: Path) -> None:
    catalogue = load_catalogue(Cache())
    if catalogue.failures:
        sys.exit("\n".join(catalogue.failures))
    folder.mkdir(parents=True, exist_ok=True)
    for page in folder.glob("*.md"):
        if page.read_bytes().startswith(_GENERATED.encode()):
            page.unlink()
    for name, text in pages(catalogue.rules.values()).items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_pages(Path(sys.argv[1]))
