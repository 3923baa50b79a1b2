"""What μniverse raises. The first four are the original's, which raised `CallError` for every failed call."""


class MuniverseError(Exception):
    """The base of them all."""

    slot: int | None = None
    """Which of a vector environment's slots failed."""


class CallError(MuniverseError):
    """A call failed."""


class LaunchError(MuniverseError):
    """Something could not be started."""


class ProtoError(MuniverseError):
    """A message could not be understood."""


class InvalidError(CallError, ValueError):
    """An argument is out of range. Nothing has changed."""

    def __init__(self, *args: object) -> None:
        # A message may quote a whole argument. Its start and its end have the cause and the cure.
        is_long = len(args) == 1 and isinstance(args[0], str) and len(args[0]) > 4000
        super().__init__(*([f"{str(args[0])[:2000]}…{str(args[0])[-2000:]}"] if is_long else args))


class UnknownGameError(InvalidError):
    """No game has this name."""


class ManifestError(InvalidError):
    """A game's description cannot be used."""


class ResetNeededError(CallError):
    """No episode is running, or it is over."""


class ClosedError(CallError):
    """The environment was closed."""


class BrowserLaunchError(CallError, LaunchError):
    """No browser is installed, or it or its container did not start."""


class FetchError(CallError):
    """A game's package could not be downloaded, or has the wrong hash."""


class RecordingError(CallError):
    """A recording is damaged, or cannot be written."""


class DivergedError(CallError):
    """A replay or a restore did not repeat the episode."""


class FaultError(CallError):
    """The game or the browser failed. The episode is lost, and `reset` recovers."""


class GameError(FaultError):
    """The game's files or adapter are broken."""

    refusal: str | None = None
    """What the adapter's `init` threw, as it does to refuse an option."""


class GameTimeoutError(FaultError, TimeoutError):
    """The page did not answer in time."""


class CrashError(FaultError):
    """The page, the browser or its container ended."""


class LinkError(FaultError, ProtoError):
    """The page or the browser sent something unusable."""
