"""Real browser games as exact, repeatable and fast reinforcement-learning environments.

If Gymnasium is installed, importing this registers every game with it, as `muniverse/NAME`:

    import gymnasium, muniverse

    env = gymnasium.make("muniverse/TRexRunner-v0", size=(84, 84), grayscale=True)
    frame, info = env.reset(seed=0)
    frame, reward, terminated, truncated, info = env.step(env.action_space.sample())

`muniverse.gym.GymEnv` lists the keywords. `Env` takes raw events, `suite` and `evaluate` run the benchmark, and
`Tools` is for language models.
"""

import importlib.util
import sys

from . import _moved, _native, errors
from ._native import VERSION as __version__
from .actions import KeyAction, MouseAction, key_for_code
from .benchmark import Report, Suite, Tools, evaluate, suite, verify
from .env import Env
from .recording import RecordedStep, Recording
from .spec import env_specs, spec_for_name

__all__ = [
    "Env",
    "KeyAction",
    "MouseAction",
    "RecordedStep",
    "Recording",
    "Report",
    "Suite",
    "Tools",
    "__version__",
    "env_specs",
    "errors",
    "evaluate",
    "key_for_code",
    "spec_for_name",
    "suite",
    "verify",
]

sys.meta_path.append(_moved.MovedModules())
globals()["__getattr__"] = _moved.moved_module

# The `python3` on PATH may be another one, without pip, or there may be none.
if sys.executable and importlib.util.find_spec("pip"):
    _native.use_python(sys.executable)

if importlib.util.find_spec("gymnasium"):
    from .gym import register_games

    register_games()
