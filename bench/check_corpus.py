#!/usr/bin/env python3
"""Tries `wavec check` on the whole corpus.

It must accept llc's code, and wavec's with --strict. It must reject llc's code once the waits are deleted, and once
the `s_nop`s of a module with MFMA instructions are. What --strict finds in llc's code is counted by rule.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import launches
import toolchain
from launches import Module

# What to delete, what the code must hold for that to matter, and the kind of finding.
DELETIONS = {
    "waits": (r"s_waitcnt |s_wait_\w+cnt", r"_load|_read", "missing wait"),
    "s_nops": (r"s_nop", r"v_mfma", "hazard"),
}


def findings(binary: Path, code: Path, *options: str) -> str:
    done = subprocess.run([binary, "check", *options, code], capture_output=True, text=True, check=False)
    return done.stderr or f"exit status {done.returncode}" if done.returncode else ""


def trials(binary: Path, module: Module, cache: Path, code: Path) -> Iterator[tuple[str, str]]:
    """Each trial's name, and what went wrong."""
    yield "accepts llc's code", findings(binary, launches.llc_code(module, cache))
    toolchain.wavec(binary, module.path, module.cpu, code)
    yield "accepts wavec's code strictly", findings(binary, code, "--strict")
    text = launches.llc_assembly(module, cache).read_text()
    for name, (deleted, needed, kind) in DELETIONS.items():
        rest, count = re.subn(rf"^\s*({deleted}).*", "", text, flags=re.MULTILINE)
        if count and re.search(rf"^\t\w*({needed})", text, re.MULTILINE):
            toolchain.assemble(rest, module.cpu, code)
            yield f"rejects llc's code without {name}", "" if f": {kind}" in findings(binary, code) else "no finding"


def main() -> int:
    parser = toolchain.corpus_parser(__doc__)
    options = parser.parse_args()
    passed, tried, strict = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for module in launches.modules(options.corpus, options.only):
            for name, problem in trials(options.wavec, module, options.cache, Path(scratch, "code.hsaco")):
                tried[name] += 1
                passed[name] += not problem
                if problem:
                    print(f"FAILED {module.label}: {name}: {problem[:400]}", flush=True)
            report = findings(options.wavec, launches.llc_code(module, options.cache), "--strict")
            strict.update(set(re.findall(r"\.hsaco: (?:hazard: )?(.*?)(?:\. The first|$)", report, re.MULTILINE)))
    for name, count in tried.items():
        print(f"{name}: {passed[name]} of {count} modules")
    for rule, count in strict.most_common():
        print(f"--strict on llc's code, in {count} modules: {rule}")
    failed = tried.total() - passed.total()
    print(f"check_corpus: {passed.total()} passed, {failed} failed")
    return int(failed > 0 or not tried)


if __name__ == "__main__":
    sys.exit(main())
