#!/usr/bin/env python3
"""Builds the C examples against the shared and the static library, which lie beside the wavec command.

Each must give the command's own code object, and report an error with its place. The shared library must export the
functions of the header and nothing else.
"""

import re
import sys
import tempfile
from pathlib import Path

from common import WAVEC, attempt, output, report

INCLUDE = Path("crates/capi/include")
SHARED, STATIC = WAVEC.with_name("libwavec_c.so"), WAVEC.with_name("libwavec_c.a")


def main() -> int:
    declared = set(re.findall(r"^\w[^(\n]*\b(\w+)\((?!\*)", (INCLUDE / "wavec.h").read_text(), re.MULTILINE)) - {"void"}
    exported = set(output("nm", "--dynamic", "--defined-only", "--format=just-symbols", SHARED).split())
    checks = {f"exports are the header's, apart from {exported ^ declared}": exported == declared}
    with tempfile.TemporaryDirectory() as folder:
        program, result, wrong = (Path(folder, name) for name in ("program", "result", "wrong.ll"))
        output(WAVEC, "compile", "examples/saxpy.ll", "--target", "gfx942", "-o", result)
        expected = result.read_bytes()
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
                failed = attempt(program, wrong, "gfx942", result)
                checks[f"{name} refuses"] = failed.returncode == 1 and ":2:3: " in failed.stderr and not result.exists()
                output(program, "examples/saxpy.ll", "gfx942", result)
                checks[f"{name} compiles"] = result.read_bytes() == expected
    return report("c_library", (None if passed else name for name, passed in checks.items()))


if __name__ == "__main__":
    sys.exit(main())
