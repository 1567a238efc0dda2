import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_missing_python_is_named_and_the_environment_is_left_alone(tmp_path):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "kept").touch()
    done = subprocess.run([sys.executable, tmp_path / "run"], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Xenoweb needs Python 3.99, and this is 3.")
    assert (tmp_path / ".venv" / "kept").exists()
