"""tau2's text domains, with the user's own tools where the domain has them."""

from typing import List

from tau2.data_model.message import AssistantMessage, Message, ToolCall, UserMessage
from tau2.data_model.simulation import SimulationRun, TerminationReason
from tau2.data_model.tasks import RewardType, Task
from tau2.evaluator.evaluator import EvaluationType, evaluate_simulation
from tau2.registry import registry
from world import Grade, JsonObject, Result

MESSAGE_OF = {"assistant": AssistantMessage, "user": UserMessage}
NEEDS_JUDGE = "All else passes, but the reward has assertions that only a model can check."


def check_function_names(task: Task) -> None:
    """A task comes from the log, and upstream looks its functions up by any name."""
    setup = task.initial_state and task.initial_state.initialization_actions
    checks = task.evaluation_criteria and task.evaluation_criteria.env_assertions
    for function in [*(setup or []), *(checks or [])]:
        if not function.func_name.isidentifier() or function.func_name.startswith("_"):
            raise ValueError(f"the task calls {function.func_name!r}, which is not allowed")


class Tau2World:
    def __init__(self, domain: str, task: Task) -> None:
        check_function_names(task)
        self.domain = domain
        self.task = task
        self.messages: List[Message] = []
        self.env = registry.get_env_constructor(domain)()
        state = task.initial_state
        # The history of an initial state is in the log, and is replayed with the rest of it.
        self.env.set_state(
            state and state.initialization_data, state and state.initialization_actions, []
        )

    def tools(self, party: str) -> List[JsonObject]:
        if party == "assistant":
            return [tool.openai_schema for tool in self.env.get_tools()]
        tools = self.env.get_user_tools() if self.env.user_tools else []
        # Since tau3, a task may give its user only some of the domain's tools.
        allowed = getattr(self.task, "user_tools", None)
        return [tool.openai_schema for tool in tools if allowed is None or tool.name in allowed]

    def say(self, party: str, text: str, delivered: bool) -> None:
        """Upstream's check of required answers accepts undelivered text too."""
        self.messages.append(MESSAGE_OF[party](role=party, content=text))

    def call(self, party: str, name: str, arguments: JsonObject) -> Result:
        call = ToolCall(id=str(len(self.messages)), name=name, arguments=arguments, requestor=party)
        result = self.env.get_response(call)
        self.messages += [MESSAGE_OF[party](role=party, tool_calls=[call]), result]
        return Result(result.content or "", result.error)

    def grade(self) -> Grade:
        task = self.task.model_copy(deep=True)
        criteria = task.evaluation_criteria
        needs_judge = False
        if criteria:
            is_graded = RewardType.NL_ASSERTION in criteria.reward_basis
            needs_judge = is_graded and bool(criteria.nl_assertions)
            # Upstream would send them to a model of its own choosing.
            criteria.nl_assertions = None
        simulation = SimulationRun(
            id="untold",
            task_id=task.id,
            start_time="",
            end_time="",
            duration=0,
            termination_reason=TerminationReason.USER_STOP,
            messages=self.messages,
        )
        reward = evaluate_simulation(
            simulation, task, EvaluationType.ALL, solo_mode=False, domain=self.domain
        ).reward
        return Grade(None, NEEDS_JUDGE) if needs_judge and reward > 0 else Grade(reward)


def create(setup: JsonObject) -> Tau2World:
    return Tau2World(setup["domain"], Task.model_validate(setup["task"]))
