"""Trains PPO on each game of the arcade suite, with one set of settings, and scores it on the test seeds.

python examples/ppo_arcade.py --out ppo-arcade

Each game is finished before the next begins, so a run that is stopped goes on where it was.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gymnasium
import matplotlib.pyplot as plt
import muniverse
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from torch import Tensor, nn
from torch.distributions import Categorical

SLOTS, ROLLOUT_STEPS, BATCH_SIZE, EPOCHS = 8, 128, 128, 3
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 7e-4, 0.97, 0.9, 0.2, 0.01
SMOOTHING = 30


class Network(nn.Module):
    """A third of the usual Atari network's work, since the browser needs the same cores."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(nn.Conv2d(4, 16, 8, stride=4), nn.ReLU(), nn.Conv2d(16, 32, 4, stride=2), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(32 * 9 * 9, 128), nn.ReLU()),
        )
        self.actor, self.critic = nn.Linear(128, 18), nn.Linear(128, 1)
        self.background, self.contrast = nn.Buffer(torch.zeros(84, 84)), nn.Buffer(torch.tensor(255.0))
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                # The actor's small weights make the first policy a random one.
                nn.init.orthogonal_(layer.weight, 0.01 if layer in (self.actor, self.critic) else 2**0.5)
                nn.init.zeros_(layer.bias)

    def fit_pixels(self, stacks: Tensor) -> None:
        """Takes the background and contrast from random play, so that a small, faint ball stands out too."""
        frames = stacks.reshape(-1, 84, 84).float()
        self.background = frames.mean(0)
        self.contrast = 2 * (frames - self.background).std() + 1

    def forward(self, stacks: Tensor) -> tuple[Categorical, Tensor]:
        # With channels last, a processor trains twice as fast.
        pixels = stacks[..., 0].contiguous(memory_format=torch.channels_last).float()
        features = self.body(pixels.sub_(self.background).div_(self.contrast))
        return Categorical(logits=self.actor(features), validate_args=False), self.critic(features)[:, 0]


def train(network: Network, envs: Any, steps: int) -> list[tuple[int, float]]:
    """Returns the step at which each episode ended, and its score."""
    optimiser, curve = torch.optim.Adam(network.parameters(), eps=1e-5), []
    stacks, scores = torch.from_numpy(envs.reset(seed=0)[0]), np.zeros(SLOTS)
    for start in range(0, steps, SLOTS * ROLLOUT_STEPS):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - start / steps)
        rollout = []
        with torch.no_grad():
            for step in range(1, ROLLOUT_STEPS + 1):
                choices, values = network(stacks)
                actions = choices.sample()
                following, rewards, terminated, truncated, info = envs.step(actions.numpy())
                # Games' scores differ a thousandfold, so only a reward's sign is learnt from.
                signs, ended = torch.from_numpy(np.sign(rewards)).float(), terminated | truncated
                for slot in np.flatnonzero(truncated & ~terminated):
                    signs[slot] += GAMMA * network(torch.from_numpy(info["final_obs"][slot][None]))[1][0]
                rollout.append((stacks, actions, choices.log_prob(actions), values, signs, torch.from_numpy(~ended)))
                scores += rewards
                curve += [(start + step * SLOTS, float(score)) for score in scores[ended]]
                stacks, scores[ended] = torch.from_numpy(following), 0
            last_values = network(stacks)[1]
        columns = [torch.stack(column) for column in zip(*rollout, strict=True)]
        if start == 0:
            network.fit_pixels(columns[0])
        else:
            learn(network, optimiser, columns, last_values)
    return curve


def learn(network: Network, optimiser: torch.optim.Optimizer, rollout: list[Tensor], next_values: Tensor) -> None:
    stacks, actions, log_chances, values, rewards, goes_on = rollout
    advantages, advantage = torch.zeros_like(values), torch.zeros(SLOTS)
    for step in reversed(range(ROLLOUT_STEPS)):
        advantage = rewards[step] - values[step] + GAMMA * goes_on[step] * (next_values + LAMBDA * advantage)
        advantages[step], next_values = advantage, values[step]
    columns = [each.flatten(0, 1) for each in (stacks, actions, log_chances, advantages, advantages + values)]
    for _ in range(EPOCHS):
        for rows in torch.randperm(SLOTS * ROLLOUT_STEPS).split(BATCH_SIZE):
            stack, action, log_chance, gain, target = (column[rows] for column in columns)
            choices, value = network(stack)
            ratio, gain = (choices.log_prob(action) - log_chance).exp(), (gain - gain.mean()) / (gain.std() + 1e-8)
            objective = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain) + ENTROPY * choices.entropy()
            optimiser.zero_grad()
            (0.5 * (value - target) ** 2 - objective).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()


def train_game(suite: muniverse.Suite, game: str, steps: int, folder: Path) -> None:
    torch.manual_seed(0)
    network, keywords = Network(), suite.keywords(game)
    envs = gymnasium.make_vec(f"muniverse/{game}", SLOTS, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
    curve = train(network, envs, steps)
    envs.close()
    torch.save(network.state_dict(), folder / f"{game}.pt")
    # This file marks the game as done, so it appears whole or not at all.
    (folder / "draft.json").write_text(json.dumps(curve))
    (folder / "draft.json").replace(folder / f"{game}.json")


def load_policy(folder: Path, games: list[str]) -> Any:
    """A policy for `muniverse.evaluate`, which samples each game's actions from that game's network."""
    networks = {game: Network() for game in games}
    for game, network in networks.items():
        network.load_state_dict(torch.load(folder / f"{game}.pt"))

    def ppo(stacks: list[Any], infos: list[dict[str, Any]]) -> Any:
        with torch.no_grad():
            return networks[infos[0]["game"]](torch.from_numpy(np.stack(stacks)))[0].sample().tolist()

    return ppo


def plot(suite: muniverse.Suite, folder: Path) -> None:
    columns = min(4, len(suite.games))
    rows = -(-len(suite.games) // columns)
    figure = plt.figure(figsize=(3 * columns, 2.2 * rows), layout="constrained")
    for number, game in enumerate(suite.games, 1):
        axes = figure.add_subplot(rows, columns, number, title=game)
        steps, scores = np.reshape(json.loads((folder / f"{game}.json").read_text()), (-1, 2)).T
        means = [scores[max(0, end - SMOOTHING) : end].mean() for end in range(1, len(scores) + 1)]
        axes.plot(steps / 1000, means, label=f"PPO, last {SMOOTHING} episodes")
        for name, style in (("random", "r--"), ("constant", "k:")):
            if reference := suite.references[game][name]:
                axes.plot(axes.get_xlim(), [reference["mean"]] * 2, style, label=name.title())
    figure.axes[0].legend(fontsize="small")
    figure.supxlabel("Thousands of steps")
    figure.savefig(folder / "curves.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", nargs="*", default=[], help="only these")
    parser.add_argument("--steps", type=int, default=100_000, help="how long to train on each")
    parser.add_argument("--episodes", type=int, help="how many test seeds, if not the suite's number")
    parser.add_argument("--out", type=Path, default=Path("ppo-arcade"), help="the folder for networks and results")
    args = parser.parse_args()

    suite = muniverse.suite("arcade", games=args.games, episodes=args.episodes)
    args.out.mkdir(parents=True, exist_ok=True)
    # More threads would spin while they wait, on the browser's cores.
    torch.set_num_threads(1)
    for game in suite.games:
        if not (args.out / f"{game}.json").exists():
            print(f"Training on {game}…", flush=True)
            train_game(suite, game, args.steps, args.out)
    plot(suite, args.out)
    print(muniverse.evaluate(load_policy(args.out, suite.games), suite, args.out / "results", batched=True))


if __name__ == "__main__":
    main()
