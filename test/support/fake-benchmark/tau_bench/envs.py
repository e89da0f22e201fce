"""A till with one tool, behind as much of tau-bench's interface as the bridge uses."""

import os
from types import SimpleNamespace

from dotenv import load_dotenv

load_dotenv()


class Till:
    terminate_tools = []
    tools_info = [{"type": "function", "function": {"name": "charge_card"}}]

    def __init__(self):
        self.data = {"users": {"u1": {}}}
        self.charged = []
        self.actions = []

    def step(self, action):
        print("Benchmarks print.")
        if action.kwargs.get("amount") == "die":
            os._exit(3)
        if action.name == "charge_card":
            self.charged.append(repr(action.kwargs["amount"]))
        key = os.environ.get("OPENAI_API_KEY")
        return SimpleNamespace(observation=f"pid {os.getpid()} key {key} charged {self.charged}")

    def calculate_reward(self):
        wanted = [repr(action.kwargs["amount"]) for action in self.task.actions]
        return SimpleNamespace(reward=float(self.charged == wanted))


def get_env(domain, **options):
    return Till()
