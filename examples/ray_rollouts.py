"""Collects episodes from Ray actors, on the cluster in RAY_ADDRESS or else on this machine.

An episode follows from its seed alone, so one whose worker dies is simply played again.
"""

import argparse
import json
import os
import zlib
from typing import Any

import gymnasium
import ray
from ray.util import ActorPool


class Collector:
    def __init__(self, game: str, steps: int) -> None:
        self.env = gymnasium.make(f"muniverse:muniverse/{game}", size=(84, 84), max_episode_steps=steps)

    def play(self, seed: int) -> dict[str, Any]:
        self.env.action_space.seed(seed)
        frames, rewards, is_over = [self.env.reset(seed=seed)[0]], [], False
        while not is_over:
            # Your policy goes here.
            frame, reward, terminated, truncated, _ = self.env.step(self.env.action_space.sample())
            frames.append(frame)
            rewards.append(float(reward))
            is_over = terminated or truncated
        return {"seed": seed, "frames": frames, "rewards": rewards}

    def collect(self, seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.play(seed), {"node": ray.get_runtime_context().get_node_id(), "pid": os.getpid()}


def summary(episode: dict[str, Any]) -> dict[str, Any]:
    checksum = zlib.crc32(b"".join(episode["frames"]))
    return {
        "seed": episode["seed"],
        "steps": len(episode["rewards"]),
        "return": sum(episode["rewards"]),
        "crc": checksum,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="TRexRunner-v0")
    parser.add_argument("--actors", type=int, default=2)
    parser.add_argument("--episodes", type=int, default=20)
    parser.add_argument("--steps", type=int, default=1000, help="the most in one episode")
    args = parser.parse_args()

    actor: Any = ray.remote(num_cpus=1, max_restarts=-1, max_task_retries=-1, scheduling_strategy="SPREAD")(Collector)
    pool = ActorPool([actor.remote(args.game, args.steps) for _ in range(args.actors)])
    for episode, worker in pool.map_unordered(lambda each, seed: each.collect.remote(seed), [*range(args.episodes)]):
        print(json.dumps(summary(episode) | worker), flush=True)


if __name__ == "__main__":
    main()
