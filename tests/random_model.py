"""A tiny labelled model with every head, and weights so random that it will try anything."""

import pytest
import torch

from spacy_parserker.files import write_files
from spacy_parserker.model.network import Network
from spacy_parserker.model.parser import ParserModel

from .tiny import load_encoder

LABELS = ["", "NN", "VB", "IN", "NP NN", "VP VB", "S VP VB", "NP ", "VP ", "PP ", "S ", "S VP "]
LABELS += ["PRN ", "PRN NP ", "WHNP "]
RELATIONS = ["root", "nsubj", "obj", "obl", "nmod", "xcomp", "conj", "case", "cop", "expl", "acl"]


@pytest.fixture(scope="session")
def random_model(tmp_path_factory, tiny_encoder):
    encoder, folder = load_encoder(tiny_encoder), tmp_path_factory.mktemp("random")
    torch.manual_seed(0)
    heads = {
        "hash": {"bits": 8},
        "categories": {"labels": LABELS, "marks": {".": "."}},
        "labeller": {"labels": len(LABELS), "bits": 8, "width": 16},
        "functions": {"names": ["NP SBJ", "NP OBJ", "NP TMP", "S SBJ"]},
        "arcs": {"relations": RELATIONS, "hidden": 16, "layers": 1, "width": 8},
    }
    network = Network(heads, width=encoder.width)
    for name, weights in network.named_parameters():
        weights.data = torch.randn_like(weights) * (0.5 if "bias" not in name else 0.1)
    write_files(folder, ParserModel(network, encoder.identity).to_files())
    return str(folder)
