"""What notifications say, in each language of the app."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Wording:
    asks: str
    edited: str
    approvals: str
    allow_tool: str
    allow_plan: str
    hidden_question: str
    hidden_notice: str
    open_to_answer: str
    open_to_read: str
    # Each pair is the singular and the plural.
    questions: tuple[str, str]
    notices: tuple[str, str]
    reminders: tuple[str, str]
    reminder: str
    urgent: str
    both: str
    test_title: str
    test_body: str


WORDING = {
    "en": Wording(
        asks="{agent} asks",
        edited="{person} edited what {agent} asks",
        approvals="{title} ({count} of {needed} approvals)",
        allow_tool="Allow {}?",
        allow_plan="Go ahead with this plan?",
        hidden_question="An agent has a question",
        hidden_notice="An agent sent a notice",
        open_to_answer="Open askrelay to answer.",
        open_to_read="Open askrelay to read.",
        questions=("1 new question", "{count} new questions"),
        notices=("1 new notice", "{count} new notices"),
        reminders=("1 reminder", "{count} reminders"),
        reminder="Reminder: {}",
        urgent="Urgent: {}",
        both="{} and {}",
        test_title="Push works",
        test_body="Questions will reach this device.",
    ),
    "pt": Wording(
        asks="{agent} pergunta",
        edited="{person} editou o pedido de {agent}",
        approvals="{title} ({count} de {needed} aprovações)",
        allow_tool="Permitir {}?",
        allow_plan="Seguir com este plano?",
        hidden_question="Um agente tem uma pergunta",
        hidden_notice="Um agente enviou um aviso",
        open_to_answer="Abra o askrelay para responder.",
        open_to_read="Abra o askrelay para ler.",
        questions=("1 pergunta nova", "{count} perguntas novas"),
        notices=("1 aviso novo", "{count} avisos novos"),
        reminders=("1 lembrete", "{count} lembretes"),
        reminder="Lembrete: {}",
        urgent="Urgente: {}",
        both="{} e {}",
        test_title="As notificações funcionam",
        test_body="As perguntas vão chegar a este dispositivo.",
    ),
}
