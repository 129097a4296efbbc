"""Runs with Triton on the path: `KERNEL PARAMETERS WARPS CPU OUT FILE...` writes the IR of a package's kernel.

The packages need PyTorch to be imported, so only their `@triton.jit` functions and constants are taken from the files.
"""

from __future__ import annotations

import ast
import linecache
import re
import sys
from pathlib import Path
from typing import Any

from emit_triton import Case, compile_case, stop_at_llvm_ir

PRELUDE = """
import math
import triton
import triton.language as tl
from triton.language import exp, exp2, log, log2
from triton.language.extra.libdevice import rsqrt, tanh
"""


def load(files: tuple[str, ...]) -> dict[str, Any]:
    parts = [PRELUDE]
    for node in (node for file in reversed(files) for node in ast.parse(Path(file).read_text()).body):
        if isinstance(node, ast.FunctionDef) and any("jit" in ast.unparse(each) for each in node.decorator_list):
            node.decorator_list = [ast.Name("triton.jit")]
            # FlagGems reaches its helpers through this module.
            parts.append(re.sub(r"\btle\.", "", ast.unparse(node)))
        elif isinstance(node, ast.Assign | ast.AnnAssign) and "tl.constexpr" in ast.unparse(node):
            parts.append(ast.unparse(node))
    text, name = "\n\n".join(parts) + "\n", f"/package/{Path(files[0]).name}"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    scope: dict[str, Any] = {"__name__": "package"}
    exec(compile(text, name, "exec"), scope)  # noqa: S102
    return scope


def main(name: str, parameters: str, warps: str, cpu: str, target: str, *files: str) -> None:
    scope = load(files)
    kernel, types, constants = scope[name], [], {}
    groups = [group.rsplit(":", 1) for group in parameters.split(";")]
    given = {each: word.strip() for word, names in groups for each in names.split()}
    for parameter in kernel.params:
        word = given.pop(parameter.name, "False" if parameter.is_constexpr else "i32")
        if not re.fullmatch(r"\*?(i|fp|bf)\d+", word):
            constants[parameter.name] = eval(word, scope)
        types.append("constexpr" if parameter.name in constants else word)
    if given:
        sys.exit(f"error: {name} has no parameters {sorted(given)}")
    stop_at_llvm_ir()
    Path(target).write_text(compile_case(Case(kernel, " ".join(types), constants, int(warps)), cpu).asm["llir"])


if __name__ == "__main__":
    main(*sys.argv[1:])
