"""Encoders small enough to make on the spot."""

from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "project" / "sample.txt"
SPECIAL = {"cls": "<s>", "pad": "<pad>", "sep": "</s>", "unk": "<unk>", "mask": "<mask>"}


def make_encoder(folder, kind="roberta", seed=0, **sizes):
    """RoBERTa's pieces are bytes. The others' tokenizer drops what it cannot show."""
    special = list(SPECIAL.values())
    if kind == "roberta":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=900, special_tokens=special, initial_alphabet=alphabet, show_progress=False
        )
        tokenizer.train([str(SAMPLE)], trainer)
    else:
        words = dict.fromkeys([*special, *SAMPLE.read_text().lower().replace(".", " . ").split()])
        vocab = {word: i for i, word in enumerate(words)}
        tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="<unk>"))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    names = {f"{name}_token": token for name, token in SPECIAL.items()}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)

    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "max_position_embeddings": 66,
        "vocab_size": tokenizer.get_vocab_size(),
    } | sizes
    torch.manual_seed(seed)
    config = AutoConfig.for_model(kind, pad_token_id=1, initializer_range=0.2, **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def load_encoder(name, layers=2):
    from spacy_parserker.encoders.download import download_base
    from spacy_parserker.encoders.encoder import Encoder

    return Encoder(download_base(name, None, layers))


def make_model(folder, encoder_name, bits=16, order=1):
    """An untrained hash layer in a folder, for the ``pretrained`` setting."""
    from spacy_parserker.files import write_files
    from spacy_parserker.model.network import Network
    from spacy_parserker.model.parser import ParserModel

    encoder = load_encoder(encoder_name)
    torch.manual_seed(0)
    network = Network({"hash": {"bits": bits, "order": order}}, width=encoder.width)
    network.hash.query.weight.data *= 5
    write_files(folder, ParserModel(network, encoder.identity).to_files())
    return str(folder)


def make_language_model(folder, encoder_name):
    tokenizer = AutoTokenizer.from_pretrained(encoder_name)
    tokenizer.save_pretrained(folder)
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 64, "initializer_range": 0.5}
    config = AutoConfig.for_model(
        "gpt2", vocab_size=len(tokenizer), bos_token_id=2, eos_token_id=2, **sizes
    )
    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)
