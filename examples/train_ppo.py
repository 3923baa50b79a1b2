"""Trains PPO from pixels on the CPU, then compares it with a random agent on seeds that it never saw."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import torch
from muniverse.sb3 import SB3VecEnv
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import load_results
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecFrameStack, VecMonitor, VecNormalize

GAME = "TRexRunner-v0"
SIZE = (144, 36)
SLOTS = 8
# Training starts from seeds below SLOTS, and draws the rest from 63 bits.
FIRST_TEST_SEED = 1_000_000
SMOOTHING = 100


class SmallNetwork(BaseFeaturesExtractor):
    """A third of the usual Atari network's work, since the browser needs the same cores."""

    def __init__(self, space: gymnasium.spaces.Box) -> None:
        super().__init__(space, features_dim=128)
        self.layers = torch.nn.Sequential(
            torch.nn.Conv2d(space.shape[0], 16, kernel_size=8, stride=4),
            torch.nn.ReLU(),
            torch.nn.Conv2d(16, 32, kernel_size=4, stride=2),
            torch.nn.ReLU(),
            torch.nn.Flatten(),
        )
        features = self.layers(torch.zeros(1, *space.shape)).shape[1]
        self.layers.extend([torch.nn.Linear(features, self.features_dim), torch.nn.ReLU()])

    def forward(self, frames: torch.Tensor) -> Any:
        # The game is dark on white. With the background at 0, only the sprites excite the network.
        return self.layers(1 - frames)


def open_game(count: int) -> VecEnv:
    return VecFrameStack(SB3VecEnv(GAME, count, size=SIZE, grayscale=True), n_stack=2)


def train(steps: int, folder: Path) -> PPO:
    envs = VecNormalize(VecMonitor(open_game(SLOTS), str(folder / "monitor.csv")), norm_obs=False, gamma=0.95)
    model = PPO(
        "CnnPolicy",
        envs,
        policy_kwargs={"features_extractor_class": SmallNetwork},
        learning_rate=lambda remaining: 1e-3 * remaining,
        n_steps=128,
        batch_size=256,
        n_epochs=4,
        gamma=0.95,
        gae_lambda=0.9,
        ent_coef=0.01,
        seed=0,
        device="cpu",
        verbose=1,
    )
    model.learn(steps, log_interval=20)
    envs.close()
    return model


def test_returns(policy: Callable[[Any], Any], episodes: int) -> list[float]:
    envs, returns = open_game(1), []
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + episodes):
        envs.seed(seed)
        frames: Any = envs.reset()
        total, done = 0.0, False
        while not done:
            frames, (reward,), (done,), _ = envs.step(policy(frames))
            total += float(reward)
        returns.append(total)
    envs.close()
    return returns


def plot(folder: Path, random_return: float) -> None:
    episodes = load_results(str(folder))
    steps = episodes["l"].cumsum() / 1000
    plt.figure(figsize=(7, 3.5), layout="tight")
    plt.scatter(steps, episodes["r"], s=2, alpha=0.3, color="gray", label="An episode")
    plt.plot(steps, episodes["r"].rolling(SMOOTHING).mean(), label=f"Mean of the last {SMOOTHING}")
    plt.axhline(random_return, linestyle="--", color="tab:red", label="A random agent")
    plt.gca().set(xlabel="Thousands of steps", ylabel="Return", yscale="log", title=f"PPO on {GAME}")
    plt.legend(loc="upper left")
    plt.savefig(folder / "learning-curve.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="how long to train")
    parser.add_argument("--episodes", type=int, default=30, help="how many to test each agent on")
    parser.add_argument("--out", type=Path, default=Path("ppo"), help="the folder for the model and its curve")
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    # More threads would spin while they wait, on the browser's cores.
    torch.set_num_threads(1)
    started = time.monotonic()
    model = train(args.steps, args.out)
    print(f"Trained in {(time.monotonic() - started) / 60:.1f} minutes")
    model.save(args.out / "model")

    model.action_space.seed(0)
    by_chance = test_returns(lambda _: [model.action_space.sample()], args.episodes)
    learnt = test_returns(lambda frames: model.predict(frames)[0], args.episodes)
    for name, returns in (("Random", by_chance), ("PPO", learnt)):
        print(f"{name}: mean {np.mean(returns):.1f}, median {np.median(returns):.0f}, {min(returns)} to {max(returns)}")
    print(f"Ratio: {np.mean(learnt) / np.mean(by_chance):.1f}")
    plot(args.out, float(np.mean(by_chance)))


if __name__ == "__main__":
    main()
