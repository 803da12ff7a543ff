from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.treebanks.sinica import read_sinica
from spacy_parserker.trees.tree import in_characters


def test_sinica():
    [tree] = read_sinica(
        "#1:1.[4] S(agent:NP(Head:Nh:我們)|Head:VA4:走)#。(PERIODCATEGORY)\r\n", ""
    )
    assert write_tree(tree) == "(S (NP (Nh 我們)) (VA4 走) (PU 。))"
    assert write_tree(in_characters(tree)) == "(S (NP (WORD (Nh 我) (Nh 們))) (VA4 走) (PU 。))"
