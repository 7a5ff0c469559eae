"""The syntax of an ini file, as people type it."""

import configparser
import re
from pathlib import Path

from linbound.config.errors import ConfigError

# configparser's own inline comments would cut `Server #1` short, even in quotes.
_COMMENT = re.compile(r"(?:^|\s)(?:;|#(?!\d)).*")
_QUOTED = re.compile(r"""(["'])((?:(?!\1).|\1\1)*)\1\s*(?:[#;].*)?""")


def read_ini(path: Path) -> dict[str, dict[str, str]]:
    """The text of each key in each section, as they are spelt, without comments and quotes."""
    # No header can name the empty section, so [DEFAULT] is as unknown as any other.
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        with path.open(encoding="utf-8-sig") as lines:
            # Stripped, or an indented key would become part of the value above it.
            parser.read_file(line.strip() for line in lines)
    except OSError as error:
        raise ConfigError(path, error.strerror) from None
    except UnicodeDecodeError:
        raise ConfigError(path, "not UTF-8 text; save it as UTF-8") from None
    except configparser.DuplicateOptionError as error:
        cause = f"[{error.section}] {error.option} is set twice"
        raise ConfigError(path, f"line {error.lineno}", cause) from None
    except configparser.DuplicateSectionError as error:
        cause = f"[{error.section}] appears twice; merge the two"
        raise ConfigError(path, f"line {error.lineno}", cause) from None
    # The messages of these two quote the line, which may hold a password.
    except configparser.MissingSectionHeaderError as error:
        raise ConfigError(path, f"line {error.lineno}", "expected a [section] first") from None
    except configparser.ParsingError as error:
        cause = "expected [section], or key = value on one line"
        raise ConfigError(path, f"line {error.errors[0][0]}", cause) from None
    return {
        section: {key: _unquote(text) for key, text in parser[section].items()}
        for section in parser.sections()
    }


def quote(value: str) -> str:
    """Write a value so that it reads back unchanged."""
    if _unquote(value) == value and not value.startswith(("'", '"')):
        return value
    return '"' + value.replace('"', '""') + '"'


def _unquote(text: str) -> str:
    if quoted := _QUOTED.fullmatch(text):
        mark, value = quoted.groups()
        return value.replace(mark * 2, mark)
    return _COMMENT.sub("", text).strip()
