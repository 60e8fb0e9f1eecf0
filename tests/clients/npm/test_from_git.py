"""`npm install git+URL` gives the package of clients/typescript."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]


def run(*command, cwd):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.check_output(command, cwd=cwd, env=settings, text=True, timeout=900).strip()


def test_the_two_manifests_agree():
    top, inner = (
        json.loads((ROOT / folder / "package.json").read_text())
        for folder in (".", "clients/typescript")
    )
    for key in inner.keys() - {"scripts", "prettier", "devDependencies"}:
        assert top.get(key) == inner[key]


def test_it_installs_from_a_git_url(tmp_path):
    repository, game = tmp_path / "repository", tmp_path / "game"
    for name in run(*GIT, "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    for command in "init", "add .", "commit --no-gpg-sign -m test":
        run(*GIT, *command.split(), cwd=repository)

    game.mkdir()
    (game / "package.json").write_text('{"type": "module"}')
    url = f"git+{repository.as_uri()}"
    run("npm", "install", "--omit=dev", "--prefer-offline", "--no-audit", url, cwd=game)

    installed = game / "node_modules/slidebox"
    assert {path.name for path in installed.iterdir()} == {
        "LICENSE",
        "README.md",
        "dist",
        "package.json",
    }
    assert (installed / "dist/index.d.ts").exists()
    manual = (ROOT / "docs/prediction.md").read_text()
    program, printed = re.search(r"```js\n(.*?)```\s+It prints `(.*?)`", manual, re.S).groups()
    (game / "game.js").write_text(f'import "slidebox";\n{program}')
    assert run("node", "game.js", cwd=game) == printed
