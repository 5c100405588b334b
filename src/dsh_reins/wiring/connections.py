"""Builds the judge of the sandbox's connections."""

from functools import partial

from dsh_reins.app import App
from dsh_reins.review.connections import Connections
from dsh_reins.review.settings import HostSettings
from dsh_reins.wiring.gate import objection


def build(app: App) -> Connections:
    settings = partial(app.config.section, "hosts", HostSettings)
    return Connections(app.review, app.gate.deciders, app.link, settings, partial(objection, app), app.language_of)
