"""The Ray examples, on a cluster of two nodes, with a worker killed on the way."""

import json
import os
import runpy
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from ray.cluster_utils import Cluster

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def cluster():
    # Ray listens on every interface, and may ask a cloud's metadata service where it is.
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "use `make test-learning`"
    node = {"num_cpus": 1, "object_store_memory": 200 << 20}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.add_node(**node)
    yield cluster
    cluster.shutdown()


def lines_of(cluster, example, *arguments):
    command = [sys.executable, EXAMPLES / example, *arguments]
    variables = os.environ | {"RAY_ADDRESS": cluster.address}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as run:
        yield from (json.loads(line) for line in run.stdout if line.startswith("{"))
    assert run.returncode == 0


def test_rollouts_are_whole_and_exact_though_a_worker_is_killed(cluster):
    episodes, killed = [], None
    for episode in lines_of(cluster, "ray_rollouts.py", "--episodes", "60"):
        episodes.append(episode)
        if killed is None and len({each["node"] for each in episodes}) == 2:
            os.kill(killed := episode["pid"], signal.SIGKILL)
    assert sorted(episode["seed"] for episode in episodes) == list(range(60))
    assert len({episode["pid"] for episode in episodes}) == 3
    example = runpy.run_path(EXAMPLES / "ray_rollouts.py")
    here = example["Collector"]("TRexRunner-v0", 1000)
    assert all(example["summary"](here.play(episode["seed"])).items() <= episode.items() for episode in episodes)


def test_rllib_goes_on_with_a_new_worker_after_one_is_killed(cluster):
    iterations = []
    for progress in lines_of(cluster, "ray_rllib.py", "--iterations", "7"):
        iterations.append(progress)
        if len(iterations) == 1:
            os.kill(progress["workers"][0]["pid"], signal.SIGKILL)
    first, *_, last = iterations
    assert len({worker["node"] for worker in last["workers"]}) == 2 and first["workers"][0] not in last["workers"]
    assert last["steps"] >= 6 * 1024 and last["return"] > 0
