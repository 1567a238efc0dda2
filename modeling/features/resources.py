"""Find what does not ship in the package, fetching each thing once into the user's cache.

That is spaCy's pipeline for the paper's reader, and the multilingual reader's table of tokens.
"""

import gzip
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from modeling.features.readers import MULTILINGUAL, PAPER, READERS, WEIGHTS, network_of

Progress = Callable[[int, int], None]

PIPELINE_SETTING = "XENOWEB_SPACY_PIPELINE"
DEFAULT_PIPELINE = "en_core_web_sm"
PIPELINE_VERSION = "3.8.0"
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_PIPELINE_BYTES = {"en_core_web_sm": 13_000_000, "en_core_web_md": 34_000_000, "en_core_web_lg": 401_000_000}

ENCODER_SETTING = "XENOWEB_ENCODER"
TABLE, TOKENIZER = "model.safetensors", "tokenizer.json"
# The layers that ship were tuned on these very files. With any others they would give confident nonsense.
ENCODER_SHA256 = {
    TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    TABLE: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}
ENCODER_BYTES = 479_723_118
_ENCODER = READERS[MULTILINGUAL]
_ENCODER_NAME = f"encoder-{_ENCODER.revision[:12]}"


class MissingResource(RuntimeError):
    """The pipeline or the encoder is not on this machine. The message says what to do."""


def fetch(reader: str = PAPER, progress: Progress | None = None) -> None:
    """Make sure that this reader works from now on without a network.

    While the multilingual reader is fetched, `progress` is told how many bytes have come, and of how many.
    """
    token_folder(reader, progress)
    if reader == PAPER:
        pipeline_folder()


def download_size(reader: str) -> int:
    """About how many bytes `fetch` has still to download."""
    cache = user_cache_path("xenoweb")
    if reader == MULTILINGUAL and not os.environ.get(ENCODER_SETTING):
        return 0 if (cache / _ENCODER_NAME).is_dir() else ENCODER_BYTES
    if reader == PAPER and isinstance(choice := _pipeline_choice(), str):
        return 0 if (cache / pipeline_identity()).is_dir() else _PIPELINE_BYTES[choice]
    return 0


def token_folder(reader: str, progress: Progress | None = None) -> Path:
    """The folder with the reader's tokenizer and its table of tokens."""
    if reader != MULTILINGUAL:
        return WEIGHTS / network_of(reader)
    if setting := os.environ.get(ENCODER_SETTING):
        folder = Path(setting).expanduser()
        if file := _wrong_file(folder):
            raise MissingResource(
                f"{folder / file} is missing, or is not the file that the multilingual reader needs. "
                f"Put there {file} of {_ENCODER.repository} on Hugging Face, revision {_ENCODER.revision}, "
                f"or unset {ENCODER_SETTING}."
            )
        return folder
    folder = user_cache_path("xenoweb") / _ENCODER_NAME
    if folder.is_dir() and _wrong_file(folder):
        shutil.rmtree(folder, ignore_errors=True)
    return _cached(_ENCODER_NAME, lambda scratch: _download_encoder(scratch / "encoder", progress))


def pipeline_identity() -> str:
    """The chosen pipeline's name and version, without fetching it."""
    choice = _pipeline_choice()
    if isinstance(choice, str):
        return f"{choice}-{PIPELINE_VERSION}"
    meta = json.loads((choice / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def pipeline_folder() -> Path:
    choice = _pipeline_choice()
    if isinstance(choice, Path):
        return choice
    return _cached(pipeline_identity(), lambda scratch: _download_pipeline(choice, scratch))


def replace_pipeline(error: Exception) -> Path:
    """Fetch anew a pipeline that does not load."""
    choice = _pipeline_choice()
    if isinstance(choice, Path):
        raise MissingResource(f"The spaCy pipeline in {choice} does not load: {error}") from error
    shutil.rmtree(pipeline_folder(), ignore_errors=True)
    return pipeline_folder()


def _pipeline_choice() -> str | Path:
    """The name of one of spaCy's English pipelines, or the folder that holds a pipeline."""
    setting = os.environ.get(PIPELINE_SETTING) or DEFAULT_PIPELINE
    if re.fullmatch(r"en_core_web_(sm|md|lg)", setting):
        return setting
    folder = Path(setting).expanduser()
    # An installed pipeline package keeps its data one folder down.
    for config in [folder / "config.cfg", *folder.glob("*/config.cfg")]:
        if config.is_file() and config.with_name("meta.json").is_file():
            return config.parent
    raise MissingResource(
        f"{PIPELINE_SETTING} is “{setting}”, which holds no spaCy pipeline. Set it to en_core_web_sm, "
        "en_core_web_md, en_core_web_lg, or a folder with a pipeline's config.cfg and meta.json."
    )


def _cached(name: str, download: Callable[[Path], Path]) -> Path:
    """The cache folder `name`. It appears by a rename, so it is either whole or absent."""
    cache = user_cache_path("xenoweb")
    folder = cache / name
    if folder.is_dir():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not folder.is_dir():
                download(Path(scratch)).rename(folder)
    except OSError as error:
        raise MissingResource(f"Could not store {name} in {cache}: {error}") from error
    return folder


def _download_pipeline(name: str, scratch: Path) -> Path:
    release = f"{name}-{PIPELINE_VERSION}"
    failures = []
    for source, download in [("spaCy's releases", _from_spacy_release), ("conda-forge", _from_conda_forge)]:
        print(f"Fetching the spaCy pipeline {release} from {source} (once only)…", file=sys.stderr)
        try:
            download(name, scratch / "unpacked")
        except (OSError, EOFError, zlib.error, tarfile.TarError, subprocess.SubprocessError) as error:
            failures.append(f"{source}: {error}")
            shutil.rmtree(scratch / "unpacked", ignore_errors=True)
            continue
        for config in scratch.rglob(f"{release}/config.cfg"):
            return config.parent
        failures.append(f"{source}: the download holds no pipeline")
    raise MissingResource(
        f"The spaCy pipeline {release} is missing and could not be fetched ({'; '.join(failures)}). "
        f"Connect to the internet and try again, or unpack {SPACY_RELEASES}/{release}/{release}.tar.gz "
        f"and set {PIPELINE_SETTING} to its folder {name}."
    )


def _from_spacy_release(name: str, target: Path) -> None:
    release = f"{name}-{PIPELINE_VERSION}"
    packed = b"".join(_download(f"{SPACY_RELEASES}/{release}/{release}.tar.gz"))
    # Unlike tarfile, gzip checks the checksum at the end of the file.
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(packed))) as archive:
        archive.extractall(target, filter="data")


def _from_conda_forge(name: str, target: Path) -> None:
    program = shutil.which("micromamba") or shutil.which("conda")
    if program is None:
        raise FileNotFoundError("neither micromamba nor conda is installed")
    package = f"spacy-model-{name}={PIPELINE_VERSION}"
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [program, "create", "--prefix", str(target), *options, package]
    result = subprocess.run(command, capture_output=True, text=True, timeout=1800)
    if result.returncode != 0:
        reason = " ".join(result.stderr.split())[-200:]
        raise subprocess.SubprocessError(f"{Path(program).name} could not install {package}: {reason}")


def _download_encoder(folder: Path, progress: Progress | None) -> Path:
    from huggingface_hub import hf_hub_url
    from requests import RequestException
    from tqdm import tqdm

    advice = (
        f"Connect to the internet and try again, or copy {TABLE} and {TOKENIZER} of {_ENCODER.repository} "
        f"on Hugging Face into a folder and set {ENCODER_SETTING} to it."
    )
    folder.mkdir()
    title = "Fetching the multilingual reader (once only)"
    with tqdm(desc=title, total=ENCODER_BYTES, unit="B", unit_scale=True, mininterval=2) as bar:
        try:
            for name in ENCODER_SHA256:
                with (folder / name).open("wb") as file:
                    for block in _download(hf_hub_url(_ENCODER.repository, name, revision=_ENCODER.revision)):
                        bar.update(file.write(block))
                        if progress:
                            progress(bar.n, ENCODER_BYTES)
        except RequestException as error:
            reason = type(error).__name__
            raise MissingResource(
                f"The multilingual reader could not be fetched ({reason}). {advice}"
            ) from error
    if wrong := _wrong_file(folder):
        raise MissingResource(f"The multilingual reader's {wrong} arrived damaged. {advice}")
    return folder


def _download(url: str) -> Iterator[bytes]:
    # Requests brings its own certificates. On python.org's Mac build, urllib has none.
    import requests

    with requests.get(url, stream=True, timeout=20) as response:
        response.raise_for_status()
        yield from response.iter_content(4_000_000)


def _wrong_file(folder: Path) -> str | None:
    for name, expected in ENCODER_SHA256.items():
        if not (folder / name).is_file() or sha256_of(folder / name) != expected:
            return name
    return None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
