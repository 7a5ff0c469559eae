"""The shipped files and the manual agree with the models."""

import re
from pathlib import Path

from linbound.config import Settings, load
from linbound.config.settings import sections
from linbound.config.template import default_texts, starter_files
from tests.config.support import ConfigTestCase

ROOT = Path(__file__).resolve().parents[2]


class TemplateTests(ConfigTestCase):
    def test_shipped_files(self):
        """etc/ holds exactly what `linbound config init` writes."""
        shipped = {path.name: path.read_text("utf-8") for path in ROOT.glob("etc/*.ini")}
        self.assertEqual(shipped, starter_files())

    def test_uncommented(self):
        """Removing the # before every setting gives every setting, at its default."""
        for name, text in starter_files().items():
            self.assertNotIn(str(Settings().daemon.state_dir), text)
            self.write(re.sub(r"(?m)^#(?=\w)", "", text), f"conf/{name}")
        configuration = load(Path("conf"), ())
        self.assertEqual(configuration.settings, Settings())
        self.assertEqual(
            set(configuration.origins),
            {(name, key) for name, model in sections().items() for key in model.model_fields},
        )

    def test_manual(self):
        """The table in docs/configuration.md has every setting, default and description."""
        rows = [
            f"| `{name}.{key}` | {f'`{text}`' if text else 'empty'} "
            f"| {model.model_fields[key].description} |"
            for name, model in sections().items()
            for key, text in default_texts(model).items()
        ]
        manual = (ROOT / "docs/configuration.md").read_text("utf-8")
        self.assertEqual(re.findall(r"(?m)^\| `\w+\.\w+` \|.*", manual), rows)
