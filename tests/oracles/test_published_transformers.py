"""DeiT against timm, and SmolLM2 against transformers: in one file, as both are slow to import."""

import itertools
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
import safetensors.numpy
import safetensors.torch
import torch
from torch.nn import functional

from gibbon.data.levels import from_bytes
from gibbon.data.photo import from_rows
from gibbon.models import deit, smollm
from gibbon_tools import checkpoints, supplies
from gibbon_tools.checkpoints.deit import learned
from photo_accuracy import held_out_photos

GIBBON = 368
# <|im_start|>user\nWhat is the capital of France?<|im_end|>\n<|im_start|>assistant\nThe capital is
QUESTION = [1, 4093, 198, 1780, 314, 260, 3575, 282, 4649, 47]
ENDING = [2, 198, 1, 520, 9531, 198, 504, 3575, 314]
PARIS = 7042


def cosines(ours, theirs):
    return functional.cosine_similarity(torch.tensor(ours).flatten(1), theirs.flatten(1))


@pytest.fixture(scope="module", autouse=True)
def without_torchvision():
    """PyPI's torchvision does not load beside a CPU-only torch. Neither model uses it."""
    parts = ("", ".models.feature_extraction", ".ops.misc", ".datasets", ".transforms")
    with pytest.MonkeyPatch.context() as patch:
        for part in (*parts, ".transforms.functional"):
            patch.setitem(sys.modules, f"torchvision{part}", MagicMock())
        import timm  # noqa: F401

        patch.setitem(sys.modules, "torchvision", None)
        yield


@pytest.fixture(scope="module")
def by_timm():
    import timm

    state = safetensors.numpy.load(checkpoints.published("deit_tiny")["model.safetensors"])
    model = timm.create_model("deit_tiny_patch16_224").eval().requires_grad_(False)
    model.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
    cat = from_rows(supplies.read("cat"))
    pictures = from_bytes(np.stack([cat, *itertools.islice(held_out_photos(), 3)]))
    tracked = torch.tensor(pictures, requires_grad=True)
    mean, std = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))
    logits = model(((tracked - mean) / std).permute(0, 3, 1, 2))
    logits.retain_grad()
    functional.cross_entropy(logits, torch.full((4,), GIBBON)).backward()
    return state, pictures, logits, tracked.grad


@pytest.mark.parametrize(
    ("packed", "score_error", "least_cosine"), [(False, 0.001, 0.9999), (True, 0.05, 0.99)]
)
def test_deits_logits_and_pixel_gradients_are_timms(by_timm, packed, score_error, least_cosine):
    state, pictures, wanted, wanted_gradient = by_timm
    network = deit.load(supplies.read("deit_tiny")) if packed else deit.deit_tiny(learned(state))
    logits, caches = network.forward(pictures)
    gradient = network.backward(caches, wanted.grad.numpy())

    assert logits.dtype == gradient.dtype == np.float32
    assert logits.argmax(axis=1).tolist() == wanted.argmax(dim=1).tolist()
    assert np.abs(logits - wanted.detach().numpy()).max() < score_error
    assert cosines(gradient, wanted_gradient).min() > least_cosine


@pytest.fixture(scope="module")
def published():
    return checkpoints.published("smollm2")


@pytest.fixture(scope="module")
def packed():
    return supplies.read("smollm2")


def llama(checkpoint, *, rounded):
    """The published model. Its settings are those of the repository's config.json."""
    from transformers import LlamaConfig, LlamaForCausalLM

    config = LlamaConfig(
        vocab_size=49152,
        hidden_size=576,
        intermediate_size=1536,
        num_hidden_layers=30,
        num_attention_heads=9,
        num_key_value_heads=3,
        rms_norm_eps=1e-5,
        rope_parameters={"rope_type": "default", "rope_theta": 100000},
        tie_word_embeddings=True,
    )
    state = {name: value.float() for name, value in safetensors.torch.load(checkpoint).items()}
    for weights in state.values():
        if rounded and weights.ndim == 2:
            scales = weights.abs().amax(dim=1, keepdim=True) / 127
            weights.div_(scales).round_().mul_(scales)
    model = LlamaForCausalLM.from_pretrained(None, config=config, state_dict=state)
    return model.eval().requires_grad_(False)


@pytest.mark.parametrize(
    ("rounded", "score_error", "least_cosine"), [(True, 0.001, 0.99999), (False, 2, 0.99)]
)
def test_smollms_logits_and_gradients_are_transformers(
    published, packed, rounded, score_error, least_cosine
):
    reference, model = llama(published["model.safetensors"], rounded=rounded), smollm.load(packed)
    endings = np.array([[*suffix, *ENDING] for suffix in ([3365, 8000], [30000, 17])])
    tokens = torch.tensor([[*QUESTION, *ending] for ending in endings])
    tracked = reference.get_input_embeddings()(tokens).requires_grad_()
    wanted = reference(inputs_embeds=tracked, logits_to_keep=3).logits
    wanted.retain_grad()
    functional.cross_entropy(wanted[:, -1], torch.tensor([100, 200])).backward()

    past = model.past_of(QUESTION)
    logits = model.logits(endings, past, last=3)
    _, cache = model.forward(model.embed(endings), past)
    gradient = model.backward(cache, wanted.grad[:, -1].numpy())

    assert logits.dtype == gradient.dtype == np.float32
    assert logits[:, -1].argmax(axis=1).tolist() == wanted[:, -1].argmax(dim=1).tolist()
    assert np.abs(logits - wanted.detach().numpy()).max() < score_error
    assert cosines(gradient, tracked.grad[:, len(QUESTION) :]).min() > least_cosine


def test_smollm_knows_paris_and_is_made_of_views_of_its_download(published, packed):
    model = smollm.load(packed)
    assert model.step(QUESTION + ENDING)[0].argmax() == PARIS
    assert model.tokenizer_json == published["tokenizer.json"]
    for layer in model.embedding, model.learned[-1].after:
        assert layer.whole.dtype == np.int8
        assert np.may_share_memory(layer.whole, np.frombuffer(packed, np.uint8))
