"""The words whose meaning matters to a statement, but which arcs and features do not tell apart.

They are those of the languages that ``xx_labelled`` learnt, in lower case.
"""


def _list(words: str) -> frozenset[str]:
    return frozenset(words.split())


OR = _list("""
    or and/or nebo anebo či alebo albo lub czy ili ali или либо або чи eller oder of tai vai ar
    arba ou o u oppure sau ori veya yahut ya atau hay hoặc neu nó ή είτε կամ או أو أم یا या अथवा
    หรือ 或 或者 或是 还是 還是 または あるいは もしくは 또는 혹은
""")
BUT = _list("""
    but rather ale avšak nýbrž lecz nego već ampak temveč но а але men utan aber sondern maar
    mutta vaan bet tačiau mais mas senão pero sino ma bensì dar ci ama fakat tetapi tapi melainkan
    nhưng ond ach αλλά բայց այլ אבל אלא بل لكن اما ولی بلکه लेकिन बल्कि แต่ 但 而是
""")
# After a "not", these deny nothing: "not only sang".
ONLY = _list("""
    only merely jen pouze len iba tylko samo только лише тільки kun bare bara endast nur bloß
    alleen vain ainoastaan tik tikai seulement só somente apenas solo sólo solamente soltanto numai
    doar hanya chỉ μόνο միայն רק فقط تنها केवल เพียง 仅 僅 只
""")
