"""The libraries that one exercise offers beyond the usual ones, as the judge found them installed."""

from msgspec import Struct


class TopModule(Struct, frozen=True):
    name: str
    path: str  # of its file or folder


class Offer(Struct, frozen=True):
    names: tuple[str, ...] = ()  # by which learners import the libraries that the task lists
    # The rest covers their dependencies too.
    versions: tuple[str, ...] = ()
    modules: tuple[TopModule, ...] = ()
    data: tuple[str, ...] = ()  # other files and folders that they installed, their metadata included


NO_OFFER = Offer()
