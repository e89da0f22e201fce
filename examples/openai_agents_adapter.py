"""Lets Untold reroll an agent that is built with the OpenAI Agents SDK.

untold reroll LOG --run N --agent "python openai_agents_adapter.py my_app:agent"
"""

import argparse
import asyncio
import contextlib
import json
import pkgutil
import sys
from typing import Any

from agents import (
    Agent,
    AgentsException,
    Handoff,
    ItemHelpers,
    ModelResponse,
    RunConfig,
    RunContextWrapper,
    RunHooks,
    Runner,
)
from agents.tool_context import ToolContext

Message = dict[str, Any]


class CallsLeftOpen(AgentsException):
    """Ends a run before its function tools are called, so that Untold can answer them."""


class Recorder(RunHooks[Any]):
    """Collects a run's new messages, in OpenAI's chat format."""

    def __init__(self, agent: Agent[Any], runs_tools: bool) -> None:
        self.agent = agent
        self.runs_tools = runs_tools
        self.messages: list[Message] = []

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        self.agent = agent
        output: list[Any] = response.output
        # A handoff between agents is left out, or Untold could take it for one to a person.
        handoffs = [
            each.tool_name if isinstance(each, Handoff) else Handoff.default_tool_name(each)
            for each in agent.handoffs
        ]
        calls = [
            {"id": item.call_id, "function": {"name": item.name, "arguments": item.arguments}}
            for item in output
            if item.type == "function_call" and item.name not in handoffs
        ]
        text = "".join(
            ItemHelpers.extract_last_content(item) for item in output if item.type == "message"
        )
        if text or calls:
            self.messages.append({"role": "assistant", "content": text, "tool_calls": calls})
        if calls and not self.runs_tools:
            raise CallsLeftOpen

    async def on_tool_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], tool: object, result: object
    ) -> None:
        if isinstance(context, ToolContext):
            call_id = context.tool_call_id
            self.messages.append({"role": "tool", "tool_call_id": call_id, "content": str(result)})


def items_of(message: Message) -> list[Any]:
    role, text = message["role"], message["content"]
    if role == "tool":
        return [
            {"type": "function_call_output", "call_id": message["tool_call_id"], "output": text}
        ]
    calls = [
        {"type": "function_call", "call_id": call["id"], **call["function"]}
        for call in message.get("tool_calls", [])
    ]
    return [{"role": role, "content": text}, *calls] if text else calls


def input_of(request: Message) -> list[Any]:
    messages = request["messages"]
    # The agent has its own instructions, which may have changed since the log was written.
    if messages[0]["role"] == "system":
        messages = messages[1:]
    if "instructions" in request:
        messages = [{"role": "system", "content": request["instructions"]}, *messages]
    return [item for message in messages for item in items_of(message)]


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("agent", help="the agent to import, as module:name")
    parser.add_argument("--own-tools", action="store_true", help="really run its function tools")
    options = parser.parse_args()

    # Standard output is kept for answers. Whatever the agent prints goes to standard error.
    answers, sys.stdout = sys.stdout, sys.stderr
    sys.path.insert(0, "")
    agent = pkgutil.resolve_name(options.agent)
    # Tracing would upload the log's conversations.
    config = RunConfig(tracing_disabled=True)

    while line := await asyncio.to_thread(sys.stdin.readline):
        recorder = Recorder(agent, options.own_tools)
        with contextlib.suppress(CallsLeftOpen):
            await Runner.run(agent, input_of(json.loads(line)), hooks=recorder, run_config=config)
        # A process plays one rollout, so the agent that spoke last goes on.
        agent = recorder.agent
        print(json.dumps({"messages": recorder.messages}), file=answers, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
