import random
from itertools import pairwise

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from project.scripts.predicates import score
from spacy_parserker import find_predicates, from_tree, read_treebank
from spacy_parserker.analysis.predicates import list_predicates
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.trees.arcs import ROLES, TRAITS, Arcs, Role
from spacy_parserker.trees.tree import Tree

TAGS = {"nsubj": "NOUN", "obj": "NOUN", "obl": "NOUN", "aux": "AUX", "cop": "AUX", "cc": "CCONJ"}
TAGS |= {"punct": "PUNCT", "det": "DET", "advmod": "ADV", "mark": "SCONJ", "case": "ADP"}
SHORT = {trait.split("=")[1]: trait for trait in TRAITS} | {"Neg": "Polarity=Neg"}


def make_tree(line, understood=None, spaced=True):
    """Each word is "word>head:relation", and then any "/TAG" and "/Trait". A root has no arc.

    understood: roles besides the basic ones, as "predicate>argument:role". They replace any
    relative pronoun's.
    """
    items = [item.split("/") for item in line.split()]
    words, arcs = zip(*(item[0].partition(">")[::2] for item in items), strict=True)
    heads = [words.index(arc.partition(":")[0]) if arc else -1 for arc in arcs]
    relations = [arc.partition(":")[2] or "root" for arc in arcs]
    pos = [
        next((x for x in item[1:] if x.isupper()), TAGS.get(name.partition(":")[0], "VERB"))
        for item, name in zip(items, relations, strict=True)
    ]
    traits = ["|".join(SHORT.get(x, x) for x in item[1:] if not x.isupper()) for item in items]
    roles = None
    if understood is not None:
        own = enumerate(zip(heads, relations, traits, strict=True))
        roles = [Role(head, i, x) for i, (head, x, y) in own if x in ROLES and "Rel" not in y]
        for role in understood.split():
            predicate, argument, name = role.replace(">", ":").split(":", 2)
            roles.append(Role(words.index(predicate), words.index(argument), name))
    spaces = (" " * (spaced and x not in ",.?”" and y != "“") for y, x in pairwise(words))
    columns = map(tuple, (heads, relations, pos, traits))
    return Tree(words, (*pos,), (), spaces=(*spaces, ""), arcs=Arcs(*columns, roles and (*roles,)))


def read(*line, **options):
    """Each predicate by its word, with its arguments as "role=phrase"."""
    tree = make_tree(*line, **options)

    def spell(x):
        return f"{x.role}{'?' * x.guessed}={tree.text[slice(*tree.locate(x.start, x.end))]}"

    return {
        tree.tokens[x.head]: x._replace(arguments=[*map(spell, x.arguments)])
        for x in list_predicates(tree)
    }


def texts(found):
    return [predicate.text for predicate in found.values()]


def test_understood_arguments_and_texts():
    found = read(
        "Mice>develop:nsubj lacking>Mice:acl leptin>lacking:obj develop/Fin obesity>develop:obj "
        "and>fail:cc fail>develop:conj/Fin to>regulate:mark regulate>fail:xcomp "
        "glucose>regulate:obj .>develop:punct",
        "fail>Mice:nsubj regulate>Mice:nsubj",
    )
    assert texts(found) == [
        "Mice lacking leptin",
        "Mice lacking leptin develop obesity",
        *["Mice lacking leptin fail to regulate glucose"] * 2,
    ]
    assert found["lacking"].arguments == ["nsubj?=Mice", "obj=leptin"]
    assert found["regulate"].arguments == ["nsubj=Mice lacking leptin", "obj=glucose"]
    assert [x.governor for x in found.values()] == [3, None, None, 6]
    assert [x.plain for x in found.values()] == [False, True, True, False]


def test_each_conjunct_is_an_argument():
    found = read(
        "We>met:nsubj met the>mayor:det mayor>met:obj ,>clerk:punct a>clerk:det "
        "clerk>mayor:conj/NOUN and>Ann:cc Ann>mayor:conj/PROPN"
    )
    assert found["met"].arguments == ["nsubj=We", "obj=the mayor", "obj=a clerk", "obj=Ann"]
    assert texts(found) == ["We met the mayor, a clerk and Ann"]


def test_a_relative_clause_becomes_a_sentence_only_if_certain_things_are_meant():
    found = read(
        "Every>pupil:det pupil>won:nsubj who>sat:nsubj/Rel sat>pupil:acl:relcl/Fin "
        "and>passed:cc passed>sat:conj/Fin won",
        "sat>pupil:nsubj passed>pupil:nsubj",
    )
    assert texts(found)[:2] == ["Every pupil who sat", "Every pupil who passed"]
    assert found["passed"].arguments == ["nsubj=Every pupil"]
    found = read(
        "We>wrote:nsubj wrote to>Ann:case Ann>wrote:obl/PROPN ,>left:punct who>left:nsubj/Rel "
        "left>Ann:acl:relcl/Fin",
        "left>Ann:nsubj",
    )
    assert (found["left"].text, found["left"].arguments) == ("Ann left", ["nsubj=Ann"])
    found = read(
        "The>firm:det firm>grew:nsubj that>bought:obj/Rel we>bought:nsubj "
        "bought>firm:acl:relcl/Fin today>bought:obl grew",
        "bought>firm:obj",
    )
    assert found["bought"].text == "we bought The firm today"


def test_a_passive_participle_has_its_noun_but_an_infinitive_has_not():
    found = read("files/NOUN seized>files:acl by>us:case us>seized:obl:agent")
    assert found["seized"].passive and found["seized"].arguments[0] == "nsubj:pass?=files"
    assert read("plans/NOUN to>cut:mark cut>plans:acl")["cut"].arguments == []


def test_a_finite_verb_shares_no_negation():
    found = read(
        "It>prevent:nsubj did>prevent:aux/Fin not>prevent:advmod/Neg prevent flu>prevent:obj "
        "but>cut:cc cut>prevent:conj/Fin deaths>cut:obj"
    )
    assert texts(found) == ["It did not prevent flu", "It cut deaths"]
    assert [(x.negated, x.auxiliaries) for x in found.values()] == [(True, (1,)), (False, ())]


def test_a_list_shares_its_negation_marker_and_object():
    found = read(
        "He>agrees:nsubj agrees not>copy:advmod/Neg to>copy:mark copy>agrees:xcomp ,>alter:punct "
        "alter>copy:conj or>sell:cc sell>copy:conj it>sell:obj",
        "copy>He:nsubj alter>He:nsubj sell>He:nsubj copy>it:obj",
    )
    assert texts(found)[1:] == [f"He agrees not to {x} it" for x in ("copy", "alter", "sell")]
    assert [x.negated for x in found.values()] == [False, True, True, True]
    assert (found["alter"].markers, found["alter"].conjunctions) == ((3,), (7,))


@pytest.mark.parametrize(
    "line",
    [
        "We>go:nsubj will>go:aux not>go:advmod/Neg go and>stay:cc stay>go:conj",
        "We>go:nsubj go/Fin or>stay:cc stay>go:conj/Fin",
        "We>go:nsubj either>go:cc:preconj go/Fin or>stay:cc stay>go:conj/Fin",
    ],
)
def test_conjuncts_that_cannot_be_parted_stay_together(line):
    stay = read(line)["stay"]
    assert stay.text == make_tree(line).text and not stay.plain


@pytest.mark.parametrize("word", ["or", "oder", "ИЛИ"])
def test_no_alternative_is_a_fact(word):
    found = read(f"We>sold:nsubj sold/Fin {word}>let:cc let>sold:conj/Fin it>let:obj")
    assert texts(found) == [f"We sold {word} let it"] * 2
    assert not any(x.plain for x in found.values())


def test_a_negation_stops_at_but():
    found = read("We>go:nsubj will>go:aux not>go:advmod/Neg go but>stay:cc stay>go:conj")
    assert texts(found) == ["We will not go", "We will stay"]
    assert [x.negated for x in found.values()] == [True, False]


@pytest.mark.parametrize("head", ["only", "sang"])
def test_not_only_denies_nothing(head):
    rest = "only>sang:advmod sang/Fin but>ran:cc ran>sang:conj/Fin"
    found = read(f"We>sang:nsubj not>{head}:advmod/Neg {rest}")
    assert [x.negated for x in found.values()] == [False, False]
    assert found["ran"].text == "We ran"


def test_a_condition_reaches_every_conjunct():
    found = read(
        "If>pay:mark you>pay:nsubj pay>stay:advcl/Fin and>agree:cc they>agree:nsubj "
        "agree>pay:conj/Fin ,>pay:punct we>stay:nsubj stay/Fin and>read:cc read>stay:conj/Fin"
    )
    condition = "If you pay and they agree"
    assert texts(found) == [
        "If you pay", "If they agree", f"{condition}, we stay", f"{condition}, we read",
    ]  # fmt: skip
    assert not any(x.plain for x in found.values())
    assert (found["agree"].markers, found["agree"].governor) == ((0,), 8)


@pytest.mark.parametrize(
    "line, negated",
    [
        ("No>clerk:det/PronType=Neg clerk>left:nsubj left", True),
        ("Neither>A:cc:preconj/Neg A>left:nsubj nor>B:cc/Neg B>A:conj/NOUN left", True),
        ("We>left:nsubj left nothing>left:obj/PRON/PronType=Neg", True),
        ("At>time:case no>time:det/Neg time>left:obl had>left:aux we>left:nsubj left", True),
        ("We>left:nsubj no>longer:advmod/Neg longer>left:advmod left", True),
        ("Not>one:advmod/Neg one>man:nummod/NUM man>left:nsubj left", True),
        ("Nobody's>man:nmod:poss/PRON/PronType=Neg man>left:nsubj left", True),
        ("No_clerk>left:nsubj/PronType=Neg left", True),
        ("We>left:nsubj left with>cash:case no>cash:det/Neg cash>left:obl", False),
        ("No>left:discourse/INTJ/Neg we>left:nsubj left", False),
        ("No>man:det/Neg man/NOUN who>left:nsubj/Rel left>man:acl:relcl/Fin", False),
    ],
)
def test_what_negates(line, negated):
    assert read(line)["left"].negated == negated


def test_speech_depends_on_a_speaker_who_comes_after_it():
    found = read(
        "“>win:punct We>win:nsubj win/Fin and>stay:cc they>stay:nsubj stay>win:conj/Fin "
        ",>win:punct ”>win:punct she>said:nsubj said>win:parataxis/Fin .>win:punct"
    )
    assert texts(found)[:2] == ["“We win,” she said", "“they stay,” she said"]
    assert [(x.governor, x.plain) for x in found.values()] == [(9, False), (9, False), (None, True)]


@pytest.mark.parametrize(
    "line, mood, text",
    [
        ("You>go:nsubj go/Fin and>stay:cc stay>go:conj/Fin ?>go:punct", "question", "You stay?"),
        ("can>stay:aux u>stay:nsubj stay", "question", "can u stay"),
        ("go/Fin/Imp and>stay:cc stay>go:conj .>go:punct", "command", "stay"),
        ("We>stay:nsubj may>stay:aux stay .>stay:punct", "statement", "We may stay"),
    ],
)
def test_moods_and_modals_are_not_plain(line, mood, text):
    stay = read(line)["stay"]
    assert (stay.mood, stay.text, stay.plain) == (mood, text, False)


def test_a_quoted_question_is_not_its_speakers():
    found = read(
        "I>ask:nsubj ask “>came:punct Who>came:nsubj came>ask:ccomp ?>ask:punct ”>ask:punct"
    )
    assert [x.mood for x in found.values()] == ["statement", "question"]


@pytest.mark.parametrize(
    "before, plain",
    [
        ('He said: "We won. ', False), ("„Wir sind da. ", False), ("« Oui. ", False),
        ("他说：“好。", False), ("”Ja. ", False), ('"We won." ', True), ("„Ja“, sagte er. ", True),
        ("« Oui », dit-il. ", True), ("“好”他说。", True), ('It is 5", or so. ', True),
        ('"We won.\n\n', True), ("»Ja« sagte er. ", True),
    ],
)  # fmt: skip
def test_a_quotation_reaches_later_sentences(before, plain):
    [lost] = list_predicates(make_tree("They>lost:nsubj lost"), before)
    assert lost.plain == plain


@pytest.mark.parametrize(
    "line",
    [
        "“>left:punct We>left:nsubj left .>left:punct",
        "Pay/Imp or>left:cc we>left:nsubj left>Pay:conj/Fin",
        "Police/NOUN :>Police:punct he>left:nsubj left>Police:parataxis",
        "He>left:nsubj left ,>said:punct she>said:nsubj said>left:parataxis smiling>said:advcl",
    ],
)
def test_speech_and_threats_are_not_plain(line):
    assert not read(line)["left"].plain


def test_relations_of_another_scheme_get_a_warning():
    with pytest.warns(ParserkerWarning, match="relation 'neg'"):
        assert not read("We>left:nsubj never>left:neg left")["left"].plain


@pytest.mark.parametrize(
    "adverb, text",
    [("once>met:advmod", "a man smokes"), ("not>met:advmod/Neg", "a man who smokes")],
)
def test_a_noun_that_may_not_exist_keeps_its_clause(adverb, text):
    rest = "met a>man:det man>met:obj who>smokes:nsubj/Rel smokes>man:acl:relcl/Fin"
    assert read(f"We>met:nsubj {adverb} {rest}", "smokes>man:nsubj")["smokes"].text == text


def test_other_word_orders_and_no_spaces():
    found = read("Morgen>rufe:advmod rufe ich>rufe:nsubj dich>rufe:obj an>rufe:compound:prt/ADP")
    assert found["rufe"].particles == (4,)
    found = read(
        "Er>gekauft:nsubj hat>gekauft:aux/Fin Brot>gekauft:obj gekauft und>gegessen:cc "
        "Käse>gegessen:obj gegessen>gekauft:conj"
    )
    assert texts(found) == ["Er hat Brot gekauft", "Er hat Käse gegessen"]
    found = read("他>买:nsubj 买 书>买:obj 并>看:cc 看>买:conj 报>看:obj 。>买:punct", spaced=False)
    assert texts(found) == ["他买书", "他看报"]


def test_any_tree_gives_sound_records():
    names = [*ROLES, "conj", "conj", "cc", "cc:preconj", "aux", "cop", "mark", "punct"]
    names += ["parataxis", "acl", "amod", "advmod"]
    chance = random.Random(0)
    for _ in range(400):
        n = chance.randint(1, 14)
        order, heads = chance.sample(range(n), n), [-1] * n
        for place in range(1, n):
            heads[order[place]] = chance.choice(order[:place])
        relations = (*("root" if head < 0 else chance.choice(names) for head in heads),)
        tokens = (
            *(
                chance.choice('",?():') if x == "punct" else f"w{i}"
                for i, x in enumerate(relations)
            ),
        )
        pos = (*chance.choices(["VERB", "VERB", "NOUN", "PROPN", "AUX"], k=n),)
        pairs = {(*chance.sample(range(n), 2),) for _ in range(n - 1)}
        roles = chance.choice([None, (*(Role(*x, chance.choice(ROLES)) for x in sorted(pairs)),)])
        arcs = Arcs((*heads,), relations, pos, (*chance.choices([*TRAITS, ""], k=n),), roles)
        found = list_predicates(Tree(tokens, pos, (), arcs=arcs))
        own = [x.head for x in found]
        assert own == sorted({*own})
        for x in found:
            rest = iter(tokens)
            assert all(word in rest for word in x.text.split()) and f"w{x.head}" in x.text.split()
            assert x.governor in (None, *own) and x.governor != x.head
            assert all(y.start <= y.head < y.end for y in x.arguments)


def test_the_score_counts_only_the_subjects_and_objects_of_verbs():
    line = "We>ate:nsubj ate figs>ate:obj and>glad:cc were>glad:cop glad>ate:conj/ADJ"
    answers = {(1, 0, "subject"), (1, 2, "subject"), (1, 5, "object"), (5, 0, "subject")}
    assert score([make_tree(line, "glad>We:nsubj")], [answers]) == [1 / 3, 1 / 2, 2 / 5]


@pytest.fixture(scope="module")
def doc():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": "en_labelled", "prefix": "own_"})
    return nlp("It rained.\n\nMice lacking leptin develop obesity and  fail to regulate glucose.")


def test_a_stored_doc_needs_no_model(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(Vocab())
    rained, _, develop, fail, regulate = find_predicates(doc, prefix="own_")
    assert (rained.text, rained.head) == ("It rained", doc[1])
    assert develop.text == "Mice lacking leptin develop obesity"
    assert fail.text == "Mice lacking leptin fail to regulate glucose"
    assert regulate.governor is fail and len({fail, regulate}) == 2
    assert [(x.role, x.head.text, x.span.text) for x in regulate.arguments] == [
        ("nsubj", "Mice", "Mice lacking leptin"),
        ("obj", "glucose", "glucose"),
    ]


def test_a_span_knows_of_a_quotation_that_began_before_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": "en_labelled"})
    doc = nlp('"We won. They lost. It is over." He left.')
    assert [x.plain for x in find_predicates(doc)] == [False, False, False, True]
    assert [x.plain for x in find_predicates(doc[4:6])] == [False]


def test_a_span_has_the_predicates_whose_heads_are_in_it(doc):
    found = find_predicates(doc[1:8], prefix="own_")
    assert [x.head.text for x in found] == ["rained", "lacking", "develop"]
    assert find_predicates(doc[2:2], prefix="own_") == []


def test_a_treebank_needs_arcs_but_no_enhanced_ones(tmp_path, nlp):
    rows = ["1 Boats _ NOUN _ _ 2 nsubj _ _", "2 sank _ VERB _ _ 0 root _ _"]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    with pytest.warns(ParserkerWarning, match="no features"):
        [[sank]] = map(find_predicates, read_treebank(tmp_path / "a.conllu", Vocab()))
    assert not sank.plain
    assert [(x.role, x.span.text) for x in sank.arguments] == [("nsubj", "Boats")]
    for doc in nlp("Boats sank."), from_tree("(S (NP (NNS Boats)) (VP (VBD sank)))", Vocab()):
        with pytest.raises(ParserkerError, match="no dependencies.*en_labelled"):
            find_predicates(doc)
    assert find_predicates(nlp("")) == []


def test_a_relative_pronoun_gives_way_to_its_noun():
    tree = make_tree(
        "Buch das>las:obj/Rel er>las:nsubj las>Buch:acl/Fin", "las>Buch:obj las>das:obj"
    )
    assert [x.head for x in list_predicates(tree)[-1].arguments] == [0, 2]


def test_a_subject_clause_keeps_its_negation():
    found = read("hurts you>come:nsubj not>come:advmod/Neg come>hurts:nsubj/VERB")
    assert [x.negated for x in found.values()] == [False, True]
