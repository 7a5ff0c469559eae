"""Reads a command's docstring from its source, since importing every command takes a second."""

import ast
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path


def docstring_of(target: str) -> str | None:
    """The docstring of `module:function`, if a source file plainly has one."""
    module, _, function = target.partition(":")
    package, *names = module.split(".")
    try:
        spec = find_spec(package)
        for name in names:
            spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
        if spec is None or spec.origin is None:
            return None
        statements = ast.parse(Path(spec.origin).read_bytes()).body
    except (OSError, SyntaxError, ValueError):
        return None
    for statement in statements:
        if isinstance(statement, ast.FunctionDef) and statement.name == function:
            return ast.get_docstring(statement)
    return None
