"""Published weights: fetched, checked against their pins, and packed as `gibbon.models` reads them.

Each model has a module here, named as its own is, whose `convert` does the packing.
"""

import hashlib
import logging
from importlib import import_module
from pathlib import Path

from gibbon.models import PRETRAINED, Pretrained
from gibbon_tools.cache import cached, digest
from gibbon_tools.downloads import announce
from gibbon_tools.errors import UserError
from gibbon_tools.site import PYTHON

OLDEST = "mobilenetv2"  # --weights holds this one's file itself, and a folder for each other model


def packed(name: str, folder: Path | None = None) -> bytes:
    def convert() -> bytes:
        module = import_module(f"{__name__}.{PRETRAINED[name].module}")
        result: bytes = module.convert(published(name, folder))
        return result

    # A folder that the user names is checked every time, so that a wrong one is never passed over.
    return convert() if own_folder(name, folder) else cached("packed", [recipe(name)], convert)


def recipe(name: str) -> str:
    """A digest of all that the packed weights are made from. It needs no download."""
    model, here = PRETRAINED[name], Path(__file__).parent
    code = [here / f"{model.module}.py", here / "batch_norm.py"]
    code += [PYTHON / "gibbon" / "models" / f"{module}.py" for module in (model.module, "weights")]
    return digest([*model.files.values(), *(file.read_bytes() for file in code)])


def published(name: str, folder: Path | None = None) -> dict[str, bytes]:
    """A model's files as their makers published them, from the user's folder or else the hub."""
    model, own = PRETRAINED[name], own_folder(name, folder)
    if own is None:
        return {file: downloaded(model, file) for file in model.files}
    for file in model.files:
        if not (own / file).is_file():
            raise UserError(f"--weights must be a folder with {file} in it, not {own}")
    return {file: verified(model, file, own / file) for file in model.files}


def own_folder(name: str, folder: Path | None) -> Path | None:
    if folder is None or name == OLDEST:
        return folder and folder.expanduser()
    own = folder.expanduser() / name
    return own if own.is_dir() else None


def verified(model: Pretrained, file: str, path: Path) -> bytes:
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != model.files[file]:
        raise UserError(f"{path} is damaged, or is not the weights of {model.repository}")
    return content


def downloaded(model: Pretrained, file: str) -> bytes:
    return cached("weights", [model.files[file]], lambda: verified(model, file, fetch(model, file)))


def fetch(model: Pretrained, file: str) -> Path:
    import huggingface_hub  # slow to import, and needed only once

    announce(f"{file} of {model.repository}")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # Forced, because the hub's own cache may be where the damage is.
        path = huggingface_hub.hf_hub_download(
            model.repository, file, revision=model.revision, force_download=True
        )
        return Path(path)
    except Exception as error:  # the hub's client and its transports share no narrower base
        raise UserError(
            f"could not download {model.repository} from Hugging Face ({type(error).__name__}); "
            f"check the network, or give --weights a folder with its {file}"
        ) from error
