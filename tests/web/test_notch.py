"""An iPhone on its side."""

import pytest

_WIDTH, _NOTCH = 932, 59
_EDGES = """parts => parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width > 1)
  .flatMap((box) => [box.left, box.right])"""


@pytest.mark.slow
def test_nothing_of_the_table_is_under_the_notch(serve, phone):
    ann = phone(serve("--players", "Ann,Bob"), width=_WIDTH, height=430)
    insets = {"left": _NOTCH, "right": _NOTCH, "bottom": 21}
    ann.page.context.new_cdp_session(ann.page).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    ann.tap(4)
    edges = ann.page.eval_on_selector_all("#screen :is(button, a, h1, h2, p)", _EDGES)
    assert min(edges) >= _NOTCH and max(edges) <= _WIDTH - _NOTCH
