from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


@tool
def ficha_socio(member: str) -> str:
    """Looks a member up."""
    print("a stray print")
    return f"REAL RECORD of {member}"


model = ChatOpenAI(model="agent").bind_tools([ficha_socio])


def speak(state):
    return {"messages": model.invoke([("system", "NEW PROMPT"), *state["messages"]])}


builder = StateGraph(MessagesState)
builder.add_node("model", speak)
builder.add_node("tools", ToolNode([ficha_socio]))
builder.add_edge(START, "model")
builder.add_conditional_edges("model", tools_condition)
builder.add_edge("tools", "model")
graph = builder.compile(checkpointer=InMemorySaver())
