"""`askrelay ask`."""

import json
import sys
from pathlib import Path

import click

from askrelay import shell
from askrelay.options import data_dir_option
from askrelay_client import Client, NoAnswer
from askrelay_client.bodies import Kind
from askrelay_client.calls import PATIENCE_SECONDS
from askrelay_client.outcomes import Json
from askrelay_client.rules import Priority
from askrelay_core.clock import parse_duration


class _TypeOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        # The table of kinds takes longer to load than the command takes to ask.
        from askrelay_core.questions.kinds import askable_kinds

        self.help = f"One of {', '.join(askable_kinds())}.  [default: yesno, unless given options or a schema]"
        return super().get_help_record(ctx)


def _schema(given: str) -> Json:
    """Reads JSON, or the file that has it. From bytes, `json` also reads the UTF-16 that PowerShell writes."""
    text = given.strip()
    try:
        is_json = text.startswith(("{", "["))
        schema = json.loads(text if is_json else Path(text.removeprefix("@")).expanduser().read_bytes())
    except (OSError, RuntimeError) as error:
        raise click.BadParameter(f"It is neither a JSON object nor a file that can be read ({error}).") from None
    except ValueError as error:
        raise click.BadParameter(f"It is not valid JSON ({error}).") from None
    if not isinstance(schema, dict):
        raise click.BadParameter('It must be a JSON object, such as {"properties": {"amount": {"type": "number"}}}.')
    return schema


@click.command()
@click.argument("question")
@click.option("--type", "kind", cls=_TypeOption, metavar="TYPE")
@click.option("--option", "options", multiple=True, metavar="TEXT", help="A choice. Repeat it for each.")
@click.option(
    "--schema", type=_schema, metavar="JSON|PATH", help="A flat JSON Schema, which the person gets as a form."
)
@shell.attach_option
@click.option("--timeout", type=parse_duration, metavar="DURATION", help="Such as 90s, 10m or 2h.  [default: 24h]")
@click.option("--key", help="Running again with the same key leads to the same question.")
@shell.to_option
@click.option(
    "--approvers", type=click.IntRange(min=1), metavar="N", help="How many different people must say yes.  [default: 1]"
)
@shell.priority_option
@shell.url_option
@click.option("--json", "as_json", is_flag=True, help="Print the whole question as JSON, however it ends.")
@data_dir_option
def ask(
    question: str,
    kind: Kind | None,
    options: tuple[str, ...],
    schema: Json | None,
    attachments: tuple[str, ...],
    timeout: int | None,
    key: str | None,
    to: str | None,
    approvers: int | None,
    priority: Priority | None,
    url: str | None,
    as_json: bool,
    data_dir: Path | None,
) -> None:
    """Ask a person, wait, and print the answer.

    \b
    Exit 0  answered, or yes
         1  no, or declined
         2  a mistake in the arguments or the settings
         3  expired or cancelled
         4  the server is unreachable, or refuses the token

    The token is ASKRELAY_TOKEN, else the local server's. Ctrl+C withdraws the question, unless it has a key.
    """
    seconds = None if timeout is None else timeout / 1000
    with shell.exit_on_failure(as_json=as_json):
        client = Client(url, data_dir=data_dir, patience=min(seconds or PATIENCE_SECONDS, PATIENCE_SECONDS))
        try:
            answer = client.ask(
                question,
                type=kind,
                options=options,
                timeout=seconds,
                key=key,
                to=to,
                priority=priority,
                attachments=attachments,
                schema=schema,
                approvers=approvers,
            )
        except NoAnswer as ending:
            shell.tell(str(ending))
            ended, text, status = ending.question, None, shell.NO if ending.code == "declined" else shell.UNANSWERED
        else:
            shell.tell(f"Answered by {answer.answered_by}.")
            text = answer.value if isinstance(answer.value, str) else json.dumps(answer.value, ensure_ascii=False)
            ended, status = answer.question, shell.NO if answer.value is False else 0
        for yes in ended.get("approvals", ()):
            shell.tell(f"{yes['person']} said yes" + (f": {yes['note']}" if yes["note"] else "."))
        # The note of the last of several yeses is among those.
        if ended["note"] and not (status == 0 and ended.get("approvals")):
            shell.tell(f"Note: {ended['note']}")
        for file in ended.get("answerAttachments", ()):
            shell.tell(f"Attached: {file['name']}, at /v1/files/{file['id']}")
        if printed := json.dumps(ended) if as_json else text:
            shell.print_result(printed)
    sys.exit(status)
