"""An OpenAI Agents agent whose refunds a person approves in askrelay. docs/frameworks.md walks through it.

python with_openai_agents.py "Refund order A-17 in full. It cost 40 euros."
"""

import asyncio
import dataclasses
import json
import sys
from typing import Any

from agents import Agent, FunctionTool, Runner, RunState, ToolApprovalItem, function_tool
from agents.tool_context import ToolContext
from askrelay_client import AsyncClient, NoAnswer

askrelay = AsyncClient()

# The run's context: the arguments that a person allowed, by the id of the tool call.
Allowed = dict[str | None, Any]


def gated(tool: FunctionTool) -> FunctionTool:
    """Makes a tool need approval, and run with what the person allowed. The SDK's own approval cannot carry an edit."""

    async def invoke(call: ToolContext[Allowed], _as_the_model_wrote_them: str) -> Any:
        return await tool.on_invoke_tool(call, json.dumps(call.context.pop(call.tool_call_id)))

    return dataclasses.replace(tool, needs_approval=True, on_invoke_tool=invoke)


@gated
@function_tool
def refund(order: str, euros: int) -> str:
    """Pay a customer back."""
    print(f"Refunding {euros} euros on {order}.")
    return f"Refunded {euros} euros on {order}."


async def decide(call: ToolApprovalItem, state: RunState[Allowed], allowed: Allowed) -> None:
    try:
        answer = await askrelay.approve(call.name or "", json.loads(call.arguments or "{}"))
    except json.JSONDecodeError:
        state.reject(call, rejection_message="The arguments are not JSON.")
    except NoAnswer as silence:
        state.reject(call, rejection_message=f"Not approved. {silence} {silence.note or ''}")
    else:
        if answer:
            allowed[call.call_id] = answer.input
            state.approve(call)
        else:
            state.reject(call, rejection_message=f"A person denied this. {answer.note or ''}")


async def main(prompt: str) -> None:
    agent = Agent[Allowed](name="Support", model="gpt-6.1-sol", tools=[refund])
    allowed: Allowed = {}
    result = await Runner.run(agent, prompt, context=allowed)
    while result.interruptions:
        state = result.to_state()
        await asyncio.gather(*(decide(call, state, allowed) for call in result.interruptions))
        result = await Runner.run(agent, state, context=allowed)
    print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main(" ".join(sys.argv[1:]) or input("Prompt: ")))
