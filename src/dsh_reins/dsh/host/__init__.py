"""What Python may ask of the running DSH. Each module here is the typed face of one seam in `bundle/host/seams`."""

from collections.abc import Callable
from typing import Literal, Protocol, TypeVar

from dsh_reins.errors import Refused
from dsh_reins.locale import Text

T = TypeVar("T")


class Link(Protocol):
    def call(self, method: str, params: object, kind: type[T], timeout: float = ...) -> T:
        """Block for DSH's answer. Raises HostError, or Cancelled when the request being served is withdrawn.

        That request's own deadline moves out by `timeout`. Never call this from an event route.
        """

    def notify(self, method: str, params: object) -> None: ...

    def extend(self, seconds: float) -> None:
        """Announce a wait that is not a `call`, so that the request being served does not time out."""

    def check_cancelled(self) -> None:
        """Raise Cancelled if the request being served was withdrawn."""

    def spawn(self, job: Callable[[], object]) -> None:
        """Run a job on its own thread, beyond the life and the cancellation of the current request."""


class HostError(Refused):
    """`kind` is `timeout`, `missing` (this DSH lacks the seam), or the code or name of DSH's own error."""

    def __init__(self, method: str, kind: str, message: str) -> None:
        super().__init__("base.host", method=method, error=message)
        self.kind = kind


class Absent:
    """The link of a command run from a terminal, which has no DSH to ask."""

    def call(self, method: str, params: object, kind: type[T], timeout: float = 0) -> T:
        raise Refused("base.no_host")

    def notify(self, method: str, params: object) -> None:
        pass

    def extend(self, seconds: float) -> None:
        pass

    def check_cancelled(self) -> None:
        pass

    def spawn(self, job: Callable[[], object]) -> None:
        job()


def publish(link: Link, topic: str, data: object = None) -> None:
    """Tell every open page that something happened."""
    link.notify("page.publish", {"topic": topic, "data": data})


def tell(link: Link, text: Text, level: Literal["info", "warn", "fail"] = "warn") -> None:
    """Show the user a notice: in the browser, on the Reins page afterwards, and on DSH's terminal."""
    link.notify("page.tell", {"text": text, "level": level})
