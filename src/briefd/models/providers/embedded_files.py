"""Finding the embedded model's files: in a folder, in the Hugging Face cache, or by downloading them once."""

import re
from collections.abc import Callable
from pathlib import Path

from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.core.text import one_line

_WANTED = ["*.json", "*.safetensors", "*.jinja", "tokenizer.model"]
# Subfolders hold the same weights in other formats.
_UNWANTED = ["*/*", "consolidated*"]


def model_folder(model: str, notify: Callable[[str], None]) -> Path:
    """A failure's message goes on from 'The model "KEY"'."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        raise Failure(
            Cause.CONFIG,
            f'has the id "{model}", and there is no such folder. '
            'Give a folder\'s full path, or a Hugging Face repository as "owner/name".',
        )
    if cached := _cached(model):
        return cached
    notify(f"Downloading {model} from Hugging Face. This happens once.")
    folder = _download(model)
    # When the hub does not answer, its client hands over whatever part it has.
    if not _is_whole(folder):
        raise Failure(
            Cause.UNREACHABLE,
            f"could not be downloaded whole: {folder} lacks safetensors weights, a tokenizer or a chat "
            f"template. Check the network, and that {model} has them.",
        )
    return folder


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, "config.json")
    return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves some of the files, each of them complete."""
    weights = [file.name for file in folder.glob("*.safetensors")]
    shards = re.search(r"-of-(\d+)", " ".join(weights))
    needed = [
        "tokenizer.json",
        "tokenizer_config.json",
        *(["model.safetensors.index.json"] if shards else []),
    ]
    if len(weights) < (int(shards[1]) if shards else 1) or not all(
        (folder / name).exists() for name in needed
    ):
        return False
    return any(folder.glob("chat_template.*")) or b"chat_template" in (folder / needed[1]).read_bytes()


def _download(model: str) -> Path:
    import httpx2
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))
    except errors.GatedRepoError as error:
        raise Failure(
            Cause.AUTH,
            f"is gated. Accept the terms of {model} on Hugging Face, "
            "and add HF_TOKEN=... to the home's .env file.",
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise Failure(
            Cause.UNKNOWN_MODEL,
            f"was not found on Hugging Face as {model}. Check the card's id; a private model needs HF_TOKEN.",
        ) from error
    except (OSError, RuntimeError, httpx2.HTTPError) as error:
        raise Failure(
            Cause.UNREACHABLE,
            f"could not be downloaded from Hugging Face ({model}): {one_line(str(error), 200)} "
            "Check the network and the free disk space. HF_ENDPOINT in .env names a mirror.",
        ) from error
