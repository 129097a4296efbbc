"""Runs with sasmodels on the path: `MODEL TYPE FILE` writes the model's OpenCL, in doubles if `TYPE` or the model asks."""

from __future__ import annotations

import sys
from pathlib import Path

from sasmodels import core, generate

if __name__ == "__main__":
    name, precision, target = sys.argv[1:]
    model = core.load_model_info(name)
    number = generate.F32 if model.single and precision == "float" else generate.F64
    Path(target).write_text(generate.convert_type(generate.make_source(model)["opencl"], number))
