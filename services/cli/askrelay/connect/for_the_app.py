"""The set-ups that the app shows with a person's new token. The host runs on their computer, not the server's."""

import shlex

from askrelay_core import views

_HOOKS_SEND_TEXT = (
    "These hooks send your prompts and the model's replies to the server, which does not keep them, and a card that "
    "you answer in the terminal stays until the turn ends. To avoid both, install askrelay where Claude Code runs, "
    "and use what this prints instead:"
)


def set_ups(address: str, token: str, platform: str) -> list[views.HostSetUp]:
    # A server that nobody asks for these never loads them.
    from askrelay.connect import claude_code
    from askrelay.connect.hosts import HOSTS
    from askrelay.connect.set_up import rule_step
    from askrelay.connect.steps import Step
    from askrelay.connect.transports import HttpTransport

    server = HttpTransport(address, token, platform)

    def steps_for(name: str) -> list[Step]:
        host, connect = HOSTS[name], shlex.join(["askrelay", "connect", name, "--url", address])
        command = f'$env:ASKRELAY_TOKEN="{token}"; ' if platform == "win32" else f"ASKRELAY_TOKEN={token} "
        if not host.speaks_http:
            # Only that computer knows the full path of its askrelay, which the host needs.
            return [Step(f"Install askrelay where {host.title} runs. This then prints the set-up:", command + connect)]
        if name != "claude-code":
            return [*host.steps(server), rule_step(host)]
        hooks = claude_code.add_hooks(server, None, builtin_question=False, follow_up=False)
        return [*host.steps(server), hooks, rule_step(host), Step(_HOOKS_SEND_TEXT, command + connect)]

    return [
        {"id": name, "title": host.title, "steps": [{"where": where, "text": text} for where, text in steps_for(name)]}
        for name, host in HOSTS.items()
    ]
