"""Drives an installed benchmark for Untold: one JSON request a line in, one answer a line out."""

import importlib
import json
import os
import sys
from typing import Dict, List, Optional, TextIO

from world import JsonObject, Result, World, parse_arguments

ADAPTERS = {
    "tau-bench": "tau_bench_world",
    "tau2": "tau2_world",
    "toolsandbox": "tool_sandbox_world",
}


def apply(world: World, event: JsonObject) -> Optional[Result]:
    if event["kind"] == "say":
        world.say(event["party"], event["text"], event["delivered"])
        return None
    arguments = parse_arguments(event["arguments"])
    if arguments is None:
        return Result("Error: the arguments are not a JSON object", True)
    return world.call(event["party"], event["name"], arguments)


def advance(world: World, events: List[JsonObject]) -> List[JsonObject]:
    results = [apply(world, event) for event in events]
    return [{"text": result.text, "isError": result.is_error} for result in results if result]


def answer(worlds: Dict[int, World], request: JsonObject) -> JsonObject:
    method, episode = request["method"], request["episode"]
    if method == "end":
        worlds.pop(episode, None)
        return {}
    if method == "start":
        adapter = importlib.import_module(ADAPTERS[request["benchmark"]])
        worlds[episode] = adapter.create(request["setup"])
    world = worlds[episode]
    reply: JsonObject = {"results": advance(world, request["events"])}
    if method == "start":
        reply["tools"] = {party: world.tools(party) for party in ("assistant", "user")}
    if method == "grade":
        grade = worlds.pop(episode).grade()
        reply.update(reward=grade.reward, note=grade.note)
    return reply


def claim_stdout() -> TextIO:
    """Benchmarks print, so their standard output is sent to standard error."""
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return channel


def ignore_dotenv_files() -> None:
    """tau2 and LiteLLM load a .env file on import, which would bring the user's keys back."""
    try:
        dotenv = importlib.import_module("dotenv")
    except ModuleNotFoundError:
        return
    setattr(dotenv, "load_dotenv", lambda *args, **kwargs: False)  # noqa: B010


def main() -> None:
    channel = claim_stdout()
    ignore_dotenv_files()
    worlds: Dict[int, World] = {}
    # The loop ends with the pipe, so the bridge cannot outlive whoever started it.
    for line in sys.stdin.buffer:
        request = json.loads(line)
        response: JsonObject
        try:
            response = {"answer": answer(worlds, request)}
        except ModuleNotFoundError as error:
            response = {"missing": error.name}
        except Exception as error:
            response = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({"id": request["id"], **response}), file=channel, flush=True)


if __name__ == "__main__":
    main()
