from agents import Agent, OpenAIChatCompletionsModel, function_tool
from openai import AsyncOpenAI


@function_tool
def ficha_socio(member: str) -> str:
    """Looks a member up."""
    print("a stray print")
    return f"REAL RECORD of {member}"


# The router uses the Responses API, which is the default.
model = OpenAIChatCompletionsModel("agent", AsyncOpenAI())
members = Agent(name="members agent", instructions="NEW PROMPT", tools=[ficha_socio], model=model)
agent = Agent(name="front desk", instructions="Route.", handoffs=[members], model="router")
