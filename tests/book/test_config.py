"""Jupyter Book says nothing when one setting overrides another."""

from copy import deepcopy

import yaml
from jupyter_book.config import get_final_config

from tooling.pages import ROOT


def without_each_setting(settings):
    for key, value in settings.items():
        if isinstance(value, dict):
            for name, rest in without_each_setting(value):
                yield f"{key}.{name}", settings | {key: rest}
        else:
            yield key, {other: settings[other] for other in settings if other != key}


def for_sphinx(settings):
    options = {"cli_config": {"latex_individualpages": False}, "validate": False}
    return get_final_config(user_yaml=deepcopy(settings), **options)


def test_every_setting_reaches_sphinx():
    settings = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    whole = for_sphinx(settings)
    assert not [name for name, rest in without_each_setting(settings) if for_sphinx(rest) == whole]
