"""Trains RLlib's PPO, on the cluster in RAY_ADDRESS or else on this machine. A worker that dies is replaced."""

import argparse
import json
import os
from typing import Any

import gymnasium
import numpy as np
import ray
from gymnasium.wrappers.vector import TransformObservation
from ray.rllib.algorithms.ppo import PPOConfig
from ray.tune import register_env


def open_games(config: dict[str, Any]) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """One worker's native vector environment, scaled from 0 to 1 as RLlib's networks expect."""
    game = f"muniverse:muniverse/{config['game']}"
    envs = gymnasium.make_vec(game, config["num_envs"], size=(64, 64), grayscale=True, on_fault="truncate")
    space = gymnasium.spaces.Box(0, 1, (64, 64, 1), np.float32)
    return TransformObservation(envs, lambda frames: frames.astype(np.float32) / 255, single_observation_space=space)


def whereabouts(_: Any) -> dict[str, Any]:
    return {"node": ray.get_runtime_context().get_node_id(), "pid": os.getpid()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="TRexRunner-v0")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--iterations", type=int, default=20)
    args = parser.parse_args()

    register_env("game", open_games)
    config: Any = PPOConfig()
    config.environment("game", env_config={"game": args.game})
    config.env_runners(
        num_env_runners=args.workers, num_envs_per_env_runner=4, gym_env_vectorize_mode="vector_entry_point"
    )
    config.training(train_batch_size_per_learner=1024, minibatch_size=256, num_epochs=2, lr=3e-4, gamma=0.95)
    config.fault_tolerance(restart_failed_env_runners=True, delay_between_env_runner_restarts_s=0)
    algorithm = config.build_algo()
    for _ in range(args.iterations):
        results = algorithm.train()
        progress = {
            "steps": int(results["env_runners"]["num_env_steps_sampled_lifetime"]),
            "return": results["env_runners"].get("episode_return_mean"),
            "workers": algorithm.env_runner_group.foreach_env_runner(whereabouts, local_env_runner=False),
        }
        print(json.dumps(progress, default=float), flush=True)
    algorithm.stop()


if __name__ == "__main__":
    main()
