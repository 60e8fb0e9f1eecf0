"""Writes the files that follow from schema.py, or with --check, fails if any is stale.

Run it from the top of the repository. It lays out its output with the project's formatters.
"""
import argparse
import subprocess
import sys
from pathlib import Path

from . import c_client, core, csharp, manual, python, typescript, wasm

#: By suffix. Each reads its standard input, and takes the file's name to find its settings.
FORMATTERS = {
    ".h": ["clang-format", "--assume-filename"],
    ".py": [sys.executable, "-m", "black", "--quiet", "-", "--stdin-filename"],
    ".ts": ["clients/typescript/node_modules/.bin/prettier", "--stdin-filepath"],
}


def formatted(path: Path, text: str) -> str:
    if path.suffix not in FORMATTERS:
        return text
    return subprocess.check_output([*FORMATTERS[path.suffix], path], input=text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tools.generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    check = parser.parse_args().check
    status = 0
    for writer in (core, c_client, python, typescript, wasm, csharp, manual):
        for name, draft in writer.files().items():
            path = Path(name)
            text = formatted(path, draft)
            if path.exists() and path.read_text(encoding="utf-8") == text:
                continue
            if check:
                print(f"{path} is stale; run ./dev generate", file=sys.stderr)
                status = 1
            else:
                path.parent.mkdir(exist_ok=True)
                path.write_text(text, encoding="utf-8")
                print(f"wrote {path}")
    return status


sys.exit(main())
