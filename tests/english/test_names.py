"""The spans that the labeller learns to call NP when they are forced."""

from project.scripts.english.names import list_nominals
from spacy_parserker.treebanks.brackets import read_trees


def test_a_nominal_is_a_part_of_a_flat_noun_phrase():
    [tree] = read_trees(
        "(S (NP (NNP Ann) (NNP Lee)) (VP (VBD saw) "
        "(NP (DT the) (JJ last) (NNP World) (NNP Cup) (NN final))))"
    )
    assert {" ".join(tree.tokens[a:b]) for a, b in list_nominals(tree)} == {
        "last World",
        "last World Cup",
        "last World Cup final",
        "World Cup",
        "World Cup final",
        "Cup final",
    }
