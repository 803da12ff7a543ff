"""``ParserModel`` on a GPU, with no spaCy and no network.

Run ``python -m spacy_parserker.benchmarks.device``. The encoder has the shape of ``en``'s, and
random weights. With no GPU, it measures the CPU.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from functools import partial

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import nn

from ..encoders.bert import Bert, weight_shapes
from ..encoders.encoder import Base, Encoder
from ..encoders.pieces import SPECIAL, Pieces
from ..model.network import Network
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from . import chart
from .timing import race, table

ROBERTA = {
    "model_type": "roberta",
    "vocab_size": 50_265,
    "type_vocab_size": 1,
    "max_position_embeddings": 514,
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_attention_heads": 12,
    "num_hidden_layers": 8,
}
WORDS = [f"w{number}" for number in range(5000)]
CHECKED = 50  # Sentences whose trees are compared with the CPU's.
STEP = 24  # Sentences in a step of fine-tuning.


def report(device: str, count: int, config: dict = ROBERTA, rounds: int = 3) -> Iterator[str]:
    """Tables of agreement with the CPU, and of times beside PyTorch's own transformer."""
    rng = random.Random(0)
    sentences = [[*rng.choices(WORDS, k=rng.randint(3, 40)), "."] for _ in range(count)]
    model, plain = make_model(config).to(device), _make_plain(config).to(device)
    trees = (each.parse(sentences[:CHECKED]) for each in (model, make_model(config)))
    same = [a.chains.keys() == b.chains.keys() for a, b in zip(*trees, strict=True)]
    yield table(
        [f"trees on {device}", "the same as on the CPU"], [[f"{len(same)}", f"{sum(same)}"]]
    )

    rows, inputs = [], [*map(Sentence, sentences)]
    for precision in "fp32", model.encoder.resolve_precision("fastest"):
        model.precision = precision
        jobs: dict[str, Callable[[], object]] = {
            "ours": partial(model.parse_sentences, inputs),
            "encoder": partial(model.encoder.encode, sentences, None, precision),
            "plain": partial(_run_plain, plain.eval(), sentences, precision == "bf16"),
        }
        race(jobs, 1)  # Compiles.
        ours, encoder, theirs = race(jobs, rounds).values()
        speeds = f"{count / ours:,.0f}", f"{count / theirs:,.0f}"
        rows.append([precision, *speeds, f"{theirs / ours:.2f}", f"{1 - encoder / ours:.0%}"])
    header = ["parsing", "sentences a second", "plain PyTorch's encoder alone", "ratio"]
    yield table([*header, "time outside the encoder"], rows)

    steps = _make_steps(model, plain, inputs[:STEP])
    race(steps, 1)
    ours, theirs = race(steps, rounds).values()
    row = ["all layers", f"{1000 * ours:,.0f}", f"{1000 * theirs:,.0f}", f"{theirs / ours:.2f}"]
    yield table(["a fine-tuning step", "ms", "plain PyTorch's encoder alone", "ratio"], [row])


def make_model(config: dict) -> ParserModel:
    """A model on the CPU, always with the same random weights."""
    torch.manual_seed(0)
    weights = {
        name: torch.ones(shape) if "LayerNorm.weight" in name else 0.02 * torch.randn(shape)
        for name, shape in weight_shapes(config).items()
    }
    vocabulary = {word: i for i, word in enumerate([*SPECIAL, ".", *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "unk"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    pieces = Pieces(tokenizer.to_str(), {name: vocabulary[name] for name in SPECIAL}, 512)
    encoder = Encoder(Base(Bert(config, weights), pieces, "random", None, "random"))
    network = Network({"hash": {}}, width=encoder.width)
    return ParserModel(network, encoder.identity).on_encoder(encoder, "fp32")


def _make_plain(config: dict) -> nn.Module:
    width, heads = config["hidden_size"], config["num_attention_heads"]
    layer = nn.TransformerEncoderLayer(
        width, heads, config["intermediate_size"], activation="gelu", batch_first=True
    )
    layers = nn.TransformerEncoder(layer, config["num_hidden_layers"], enable_nested_tensor=False)
    return nn.ModuleList([nn.Embedding(config["vocab_size"], width), layers])


def _run_plain(plain: nn.Module, sentences: list[list[str]], bf16: bool) -> torch.Tensor:
    """The sum of the plain encoder's output, over padded batches of like lengths."""
    embed, layers = plain.children()
    device, total = next(plain.parameters()).device, torch.zeros(())
    with torch.set_grad_enabled(plain.training), torch.autocast(device.type, torch.bfloat16, bf16):
        for lengths in torch.tensor(sorted(len(s) + 2 for s in sentences)).split(256):
            padding = (torch.arange(int(lengths.max())) >= lengths[:, None]).to(device)
            total = total + layers(embed(padding.long()), src_key_padding_mask=padding).sum()
    return total


def _make_steps(
    model: ParserModel, plain: nn.Module, sentences: list[Sentence]
) -> dict[str, Callable[[], object]]:
    """Our step has the hash layer and the chart too. Both are in bf16 on a GPU."""
    encoder, bf16 = model.encoder, model.device.type == "cuda"
    encoder.unfreeze_above(0)
    trained = [*encoder.trainable_parameters().values(), *model.network.parameters()]
    optimisers = [torch.optim.AdamW(x, 1e-5, fused=True) for x in (trained, plain.parameters())]
    tokens = [sentence.tokens for sentence in sentences]

    def our_loss() -> torch.Tensor:
        vectors = encoder.encode_for_training(tokens, None, "bf16" if bf16 else "fp32")
        trees = model.network.chart(model.network.shared(sentences, vectors))
        return -trees.log_probability(trees.best()).mean()

    def step(loss: Callable[[], torch.Tensor], optimiser: torch.optim.Optimizer) -> None:
        loss().backward()
        optimiser.step()
        optimiser.zero_grad()

    losses: dict[str, Callable[[], torch.Tensor]] = {
        "ours": our_loss,
        "plain": partial(_run_plain, plain.train(), tokens, bf16),
    }
    return {k: partial(step, x, o) for (k, x), o in zip(losses.items(), optimisers, strict=True)}


if __name__ == "__main__":
    on_gpu = torch.cuda.is_available()
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--sentences", type=int, default=5000 if on_gpu else 100)
    count, device = arguments.parse_args().sentences, "cuda" if on_gpu else "cpu"
    print(torch.cuda.get_device_name() if on_gpu else f"No GPU: {torch.get_num_threads()} threads")
    for part in report(device, count):
        print(part, flush=True)
    for part in chart.report(device, (10, 40, 200)):
        print(part, flush=True)
