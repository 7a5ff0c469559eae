"""The systemd units and scripts of a public server."""

import re
import shlex
import sysconfig
from pathlib import Path

UNITS = "linbound.service", "linbound@.service"
SCRIPTS = "certbot-hook", "linbound-command"


def deployment_files() -> dict[str, str]:
    """The text of each by its name, made to run the programs of this installation."""
    folder, programs = Path(__file__).parent, Path(sysconfig.get_path("scripts"))
    return {
        name: re.sub(
            r"/opt/linbound/bin/(\w+)",
            lambda usual: shlex.quote(str(programs / usual[1])),
            (folder / name).read_text("utf-8"),
        )
        for name in (*UNITS, *SCRIPTS)
    }
