"""After a change of looks: pytest tests/tui/test_snapshots.py --snapshot-update, and look at each one."""

import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from tests.tui.screenshots import scenes


@pytest.mark.parametrize("size", [(120, 36), (80, 24)], ids=["120x36", "80x24"])
def test_scene(size, sample, start, snapshot):
    pictures = snapshot.use_extension(SVGImageExtension)
    for name, svg in scenes(start(size)):
        assert pictures(name=name) == normalize_svg(svg), name
