"""A Pydantic AI agent whose refunds a person approves in askrelay. docs/frameworks.md walks through it.

python with_pydantic_ai.py "Refund order A-17 in full. It cost 40 euros."
"""

import asyncio
import sys

from askrelay_client import AsyncClient, NoAnswer
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, RunContext, ToolApproved, ToolDenied
from pydantic_ai.capabilities import HandleDeferredToolCalls
from pydantic_ai.messages import ToolCallPart

askrelay = AsyncClient()


async def decide(call: ToolCallPart) -> ToolApproved | ToolDenied:
    try:
        answer = await askrelay.approve(call.tool_name, call.args_as_dict())
    except NoAnswer as silence:
        return ToolDenied(f"Not approved. {silence} {silence.note or ''}")
    if not answer:
        return ToolDenied(f"A person denied this. {answer.note or ''}")
    return ToolApproved(override_args=answer.input)


async def ask_a_person(_: RunContext[object], requests: DeferredToolRequests) -> DeferredToolResults:
    decisions = await asyncio.gather(*(decide(call) for call in requests.approvals))
    call_ids = [call.tool_call_id for call in requests.approvals]
    return DeferredToolResults(approvals=dict(zip(call_ids, decisions, strict=True)))


agent = Agent("openai:gpt-6.1-sol", capabilities=[HandleDeferredToolCalls(handler=ask_a_person)])


@agent.tool_plain(requires_approval=True)
def refund(order: str, euros: int) -> str:
    """Pay a customer back."""
    print(f"Refunding {euros} euros on {order}.")
    return f"Refunded {euros} euros on {order}."


if __name__ == "__main__":
    print(agent.run_sync(" ".join(sys.argv[1:]) or input("Prompt: ")).output)
