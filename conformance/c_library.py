#!/usr/bin/env python3
"""Builds the C examples against the shared and the static library, which lie beside the wavec command.

Each must give the command's own code object, and report an error with its place. The shared library must export the
functions of the header and nothing else.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

WAVEC = Path(os.environ.get("WAVEC", "target/release/wavec")).resolve()
INCLUDE = Path("crates/capi/include")
SHARED, STATIC = WAVEC.with_name("libwavec_c.so"), WAVEC.with_name("libwavec_c.a")


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def main() -> int:
    declared = set(re.findall(r"^\w[^(\n]*\b(\w+)\((?!\*)", (INCLUDE / "wavec.h").read_text(), re.MULTILINE)) - {"void"}
    exported = set(output("nm", "--dynamic", "--defined-only", "--format=just-symbols", SHARED).decode().split())
    checks = {f"exports are the header's, apart from {exported ^ declared}": exported == declared}
    expected = output(WAVEC, "compile", "examples/saxpy.ll", "--target", "gfx942", "-o", "-")
    with tempfile.TemporaryDirectory() as folder:
        program, result, wrong = (Path(folder, name) for name in ("program", "result", "wrong.ll"))
        wrong.write_text("define void @f() {\n  nonsense\n}\n")
        for example in sorted(Path("examples/c").glob("*.c")):
            for library in (SHARED, STATIC):
                name = f"{example.name} with {library.name}"
                output(
                    "cc",
                    "-std=c99",
                    "-Wall",
                    "-Wextra",
                    "-Werror",
                    "-I",
                    INCLUDE,
                    example,
                    library,
                    "-lm",
                    "-o",
                    program,
                )
                result.unlink(missing_ok=True)
                failed = subprocess.run([program, wrong, "gfx942", result], capture_output=True, check=False)
                checks[f"{name} refuses"] = (
                    failed.returncode == 1 and b":2:3: " in failed.stderr and not result.exists()
                )
                output(program, "examples/saxpy.ll", "gfx942", result)
                checks[f"{name} compiles"] = result.read_bytes() == expected
    failures = [name for name, passed in checks.items() if not passed]
    print(*failures, f"c_library: {len(checks) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
