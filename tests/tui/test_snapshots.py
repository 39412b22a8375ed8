"""After a change of looks: pytest tests/tui/test_snapshots.py --snapshot-update, and look at each one."""

import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from tests.tui.screenshots import scenes

FOOTERS_AND_FORMS = {"refresh": "4 j", "preview": "R", "form": "escape 1 j j j j j j e"}


@pytest.mark.parametrize(
    ("size", "theme"), [((120, 36), "memdesk-dark"), ((80, 24), "memdesk-light")], ids=["120x36", "80x24"]
)
def test_the_demo(size, theme, demo, start, snapshot):
    pictures, ui = snapshot.use_extension(SVGImageExtension), start(size, demo, overview=True)
    ui.app.theme = theme
    for name, svg in scenes(ui):
        assert pictures(name=name) == normalize_svg(svg), name


def test_footers_and_a_form(sample, start, snapshot):
    pictures = snapshot.use_extension(SVGImageExtension)
    for name, svg in scenes(start((80, 24)), FOOTERS_AND_FORMS):
        assert pictures(name=name) == normalize_svg(svg), name
