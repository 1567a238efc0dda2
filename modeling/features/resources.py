"""Find the spaCy pipeline and the sentence encoder, fetching each once into the user's cache."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

PIPELINE_SETTING = "XENOWEB_SPACY_PIPELINE"
DEFAULT_PIPELINE = "en_core_web_sm"
PIPELINE_VERSION = "3.8.0"
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"

ENCODER_SETTING = "XENOWEB_ENCODER"
ENCODER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
ENCODER_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ENCODER_MODEL = "onnx/model_quantized.onnx"
ENCODER_TOKENIZER = "tokenizer.json"
# The scorers were fitted on this very encoder. With any other they would give confident nonsense.
ENCODER_SHA256 = {
    ENCODER_MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ENCODER_TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}


class MissingResource(RuntimeError):
    """The pipeline or the encoder is not on this machine. The message says what to do."""


def fetch() -> None:
    """Make sure that features can be computed from now on without a network."""
    pipeline_folder()
    encoder_folder()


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


def encoder_folder() -> Path:
    if setting := os.environ.get(ENCODER_SETTING):
        return _checked_encoder(Path(setting).expanduser())
    return _checked_encoder(_cached(f"encoder-{ENCODER_REVISION[:12]}", _download_encoder))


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
        except (OSError, EOFError, tarfile.TarError, subprocess.SubprocessError) as error:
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
    from tqdm import tqdm

    release = f"{name}-{PIPELINE_VERSION}"
    with (
        urllib.request.urlopen(f"{SPACY_RELEASES}/{release}/{release}.tar.gz", timeout=20) as response,
        tqdm.wrapattr(response, "read", total=response.length, desc=release) as stream,
        tarfile.open(fileobj=stream, mode="r|gz") as archive,
    ):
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


def _download_encoder(scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Fetching the sentence encoder {ENCODER_REPOSITORY} (23 MB, once only)…", file=sys.stderr)
    folder = scratch / "encoder"
    for file in ENCODER_SHA256:
        try:
            hf_hub_download(ENCODER_REPOSITORY, file, revision=ENCODER_REVISION, local_dir=folder)
        except Exception as error:  # The client's network errors share no narrower base class.
            raise MissingResource(
                f"The sentence encoder is missing and could not be fetched ({type(error).__name__}). "
                f"Connect to the internet and try again, or copy {ENCODER_MODEL} and {ENCODER_TOKENIZER} "
                f"of {ENCODER_REPOSITORY} on Hugging Face into a folder and set {ENCODER_SETTING} to it."
            ) from error
    return _checked_encoder(folder)


def _checked_encoder(folder: Path) -> Path:
    for file, expected in ENCODER_SHA256.items():
        path = folder / file
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != expected:
            raise MissingResource(
                f"{path} is missing, or is not the file that the scores were built with. Replace it with "
                f"{file} of {ENCODER_REPOSITORY} on Hugging Face, revision {ENCODER_REVISION}."
            )
    return folder
