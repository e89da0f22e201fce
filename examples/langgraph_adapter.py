"""Lets Untold reroll a compiled LangGraph graph whose state has `messages`.

untold reroll LOG --run N --agent "python langgraph_adapter.py my_app:graph"
"""

import argparse
import asyncio
import json
import pkgutil
import sys
import uuid
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages, convert_to_openai_messages

Message = dict[str, Any]

TOOLS_NODE = "tools"


def history_of(request: Message, keeps_prompt: bool) -> list[BaseMessage]:
    messages = request["messages"]
    # The graph has its own prompt, which may have changed since the log was written.
    if not keeps_prompt:
        if messages[0]["role"] == "system":
            messages = messages[1:]
        if "instructions" in request:
            messages = [{"role": "system", "content": request["instructions"]}, *messages]
    return convert_to_messages([{**each, "id": str(uuid.uuid4())} for each in messages])


def chat_message_of(message: BaseMessage) -> Message:
    return {
        **convert_to_openai_messages(message),
        # A reasoning model's content has other blocks besides its text.
        "content": str(message.text),
        "is_error": getattr(message, "status", "") == "error",
    }


async def answer(graph: Any, history: list[BaseMessage], runs_tools: bool) -> list[Message]:
    state = await graph.ainvoke(
        {"messages": history},
        # Each request has the whole history, so a checkpointer must not add its own.
        {"configurable": {"thread_id": str(uuid.uuid4())}},
        interrupt_before=None if runs_tools else [TOOLS_NODE],
    )
    # A graph may trim its history, so new messages are told by their ids.
    known = {message.id for message in history}
    new = [each for each in state["messages"] if each.id not in known]
    return [chat_message_of(each) for each in new if each.type in ("ai", "tool")]


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("graph", help="the graph to import, as module:name")
    parser.add_argument("--own-tools", action="store_true", help="really run its tools")
    parser.add_argument("--logged-prompt", action="store_true", help="pass on the system message")
    options = parser.parse_args()

    # Standard output is kept for answers. Whatever the graph prints goes to standard error.
    answers, sys.stdout = sys.stdout, sys.stderr
    sys.path.insert(0, "")
    graph = pkgutil.resolve_name(options.graph)
    if not options.own_tools and (TOOLS_NODE not in graph.nodes or any(graph.get_subgraphs())):
        sys.exit(
            f'Only tools in a top-level node "{TOOLS_NODE}" can be left to Untold, and only if the '
            "graph has no subgraph. Add --own-tools to let the graph run its tools."
        )

    while line := await asyncio.to_thread(sys.stdin.readline):
        history = history_of(json.loads(line), options.logged_prompt)
        messages = await answer(graph, history, options.own_tools)
        print(json.dumps({"messages": messages}), file=answers, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
