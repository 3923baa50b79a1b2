"""Tests a language model on a suite, through any server that speaks OpenAI's chat API.

python examples/language_model.py web --url http://localhost:8000/v1 --model NAME --out results/NAME

A key, if the server needs one, goes in OPENAI_API_KEY. Run it again to go on after a stop.
"""

import argparse
import base64
import json
import os
import urllib.request
from typing import Any

import muniverse
from muniverse.benchmark import Reply

PROMPT = "Play this episode with the `step` tool, as well as you can."
# Older turns are dropped, so that a long episode fits the model's context.
REMEMBERED_TURNS = 10
# A model that gives this many answers in a row without a step gives the episode up.
MAX_IDLE_TURNS = 5

Message = dict[str, Any]


def ask(url: str, model: str, messages: list[Message], tool: dict[str, Any]) -> Message:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
    body = {"model": model, "messages": messages, "tools": [{"type": "function", "function": function}]}
    headers = {
        "Content-Type": "application/json",
        "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', 'none')}",
    }
    request = urllib.request.Request(f"{url.rstrip('/')}/chat/completions", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=600) as response:
        return dict(json.load(response)["choices"][0]["message"])


def shown(text: str, png: bytes | None) -> Message:
    """Only a user's message can hold a picture."""
    content: list[Any] = [{"type": "text", "text": text}]
    if png:
        content.append(
            {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"}}
        )
    return {"role": "user", "content": content}


def step(tools: muniverse.Tools, arguments: str) -> Reply:
    try:
        return tools.call("step", json.loads(arguments or "{}"))
    except ValueError as error:
        return Reply(f"the arguments are not JSON: {error}", None, True)


def play_episode(tools: muniverse.Tools, first: Reply, url: str, model: str) -> None:
    tool = next(tool for tool in tools.definitions if tool["name"] == "step")
    opening = [{"role": "system", "content": f"{tools.instructions} {PROMPT}"}, shown(first.text, first.png)]
    turns: list[list[Message]] = []
    idle, is_done = 0, json.loads(first.text)["done"]
    while not is_done and idle < MAX_IDLE_TURNS:
        answer = ask(url, model, opening + [each for turn in turns[-REMEMBERED_TURNS:] for each in turn], tool)
        turn, png, idle = [answer], None, idle + 1
        for call in answer.get("tool_calls") or []:
            reply = step(tools, call["function"]["arguments"])
            turn.append({"role": "tool", "tool_call_id": call["id"], "content": reply.text})
            if not reply.is_error:
                png, idle, is_done = reply.png, 0, json.loads(reply.text)["done"]
        turns.append([*turn, shown(PROMPT, png)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", help="arcade, puzzles, boards or web")
    parser.add_argument("--url", required=True, help="the server's address, up to and with /v1")
    parser.add_argument("--model", required=True)
    parser.add_argument("--out", default="results", help="the folder for the results")
    parser.add_argument("--send", choices=["both", "pictures", "text"], help="what the model is shown")
    parser.add_argument("--games", help="only these, with commas between them")
    parser.add_argument("--episodes", type=int, help="for each game")
    flags = vars(parser.parse_args())
    url, model = flags.pop("url"), flags.pop("model")

    with muniverse.Tools(player=model, **flags) as tools:
        while True:
            reply = tools.call("reset", {"give_up": True})
            if reply.is_error:
                raise SystemExit(reply.text)
            if results := json.loads(reply.text).get("results"):
                return print(results)
            play_episode(tools, reply, url, model)


if __name__ == "__main__":
    main()
