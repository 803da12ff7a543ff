import re

import pytest

from .tiny import ROOT

EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_examples_run(code, capsys):
    exec(code, {})
    assert "The " in capsys.readouterr().out
