"""The package layout; everything else is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

setup(
    # Twisted finds plugins in a folder that must have no __init__.py.
    packages=[*find_namespace_packages(include=["linbound", "linbound.*"]), "twisted.plugins"],
    # Without this, an editable install silently loses the plugin.
    package_dir={"": "."},
    package_data={
        "": ["py.typed", "*.ini", "*.xml", "*.png", "*.mako", "*.html", "*.css", "*.js", "*.svg"],
        "linbound.cli.game.template": ["*.tmpl"],
        "linbound.deployment": ["*.service", "certbot-hook", "linbound-command"],
        "linbound.ops.cluster": ["*.lua"],
    },
)
