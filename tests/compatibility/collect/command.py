"""Running the command, and calling its MCP server."""

import contextlib
import itertools
import json
import subprocess
from collections.abc import Callable, Iterator
from typing import Any

TIMEOUT_SECONDS = 300
Request = Callable[[str, dict[str, Any]], Any]


def command(*arguments: object) -> str:
    """Its standard output. It must succeed."""
    line = ["muniverse", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(line)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def mcp_server(*flags: object) -> Iterator[Request]:
    """Gives a function from a request's method and parameters to its result."""
    line = ["muniverse", "mcp", *map(str, flags)]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def send(**message: Any) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method: str, parameters: dict[str, Any]) -> Any:
            send(id=next(numbers), method=method, params=parameters)
            assert server.stdout
            return json.loads(server.stdout.readline())["result"]

        numbers = itertools.count()
        client = {"name": "compatibility", "version": "1"}
        request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        send(method="notifications/initialized")
        yield request
