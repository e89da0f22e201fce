"""A made-up support agent: prompt.txt and a model. Untold answers its tool calls.

Give it to Untold as --agent "python3 agent.py MODEL". It reads OPENAI_API_KEY, and
OPENAI_BASE_URL for a server other than OpenAI's.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

PROMPT = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"


def ask_model(body: dict[str, Any]) -> Any:
    url = f"{BASE_URL.rstrip('/')}/chat/completions"
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    try:
        with urlopen(request) as response:
            return json.load(response)["choices"][0]["message"]
    except HTTPError as error:
        sys.exit(f"The model's server answered {error.code}: {error.read().decode()}")
    except URLError as error:
        sys.exit(f"The model's server did not answer: {error.reason}. Check OPENAI_BASE_URL.")


def take_turn(model: str, turn: dict[str, Any]) -> Any:
    # The logged prompt is replaced, so that a change to prompt.txt takes effect.
    prompt = PROMPT + turn.get("instructions", "")
    history = [message for message in turn["messages"] if message["role"] != "system"]
    messages = [{"role": "system", "content": prompt}, *history]
    return ask_model({"model": model, "messages": messages, "tools": turn["tools"]})


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Name the model that the agent uses: python3 agent.py MODEL")
    if "OPENAI_API_KEY" not in os.environ and "OPENAI_BASE_URL" not in os.environ:
        sys.exit("Set OPENAI_API_KEY or OPENAI_BASE_URL before you start Untold or VS Code.")
    for line in sys.stdin.buffer:
        message = take_turn(sys.argv[1], json.loads(line))
        print(json.dumps({"messages": [message]}), flush=True)


if __name__ == "__main__":
    main()
