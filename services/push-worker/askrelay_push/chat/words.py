"""What the bots say, in each language that pushes have. The words that other channels share are in wording.py."""

from dataclasses import dataclass, field

from askrelay_core.questions.model import Reason


@dataclass(frozen=True, slots=True)
class ChatWords:
    # Buttons
    yes: str
    no: str
    confirm: str
    allow: str
    deny: str
    decline: str
    show: str
    # In a question's message
    context: str
    note_from: str
    choose_a_number: str
    reply_to_answer: str
    not_shown_whole: str
    on_the_server: str
    about_a_question: str
    # A question that needs several people
    yeses: str
    yeses_from: str
    your_part_is_done: str
    edited_by: str
    edited_since: str
    all_said_yes: str
    # How it ended
    answered: str
    answered_with: str
    allowed_with_edits: str
    declined: str
    expired: str
    cancelled: str
    ended: str
    not_yours: str
    changed: str
    # Linking
    linked: str
    link_notice: str
    bad_code: str
    taken: str
    not_linked: str
    test: str
    # Why nothing was done
    nothing_changed: str
    forwarded: str
    not_a_reply: str
    not_a_question: str
    use_the_buttons: str
    only_text: str
    too_long: str
    failed: str
    # The pending questions, on request
    none_pending: str
    more_pending: str
    # Why a question was cancelled, by its English sentence.
    reasons: dict[str, str] = field(default_factory=dict)


CHAT_WORDS = {
    "en": ChatWords(
        yes="Yes",
        no="No",
        confirm="Confirm",
        allow="Allow",
        deny="Deny",
        decline="Decline",
        show="Show questions",
        context="Context",
        note_from="Note from {person}",
        choose_a_number="Choose by its number:",
        reply_to_answer="To answer, reply to this message.",
        not_shown_whole="This chat cannot show all of it. Open askrelay to answer.",
        on_the_server="On the computer that runs askrelay: ",
        about_a_question="This is about a question. Its card shows both.",
        yeses="Approvals: {count} of {needed}.",
        yeses_from=" Yes from {people}.",
        your_part_is_done=" Your part is done. Until the others decide, you can still stop it.",
        edited_by="{person} edited the input, and this is the new one.",
        edited_since="The input was edited, so this message no longer counts. Use the newer one, or askrelay.",
        all_said_yes="Approved by {people}.",
        answered="Answered by {person}.",
        answered_with="Answered by {person}: {answer}",
        allowed_with_edits="Allowed by {person}, with another input than this.",
        declined="Declined by {person}.",
        expired="Expired with no answer.",
        cancelled="Cancelled.",
        ended="This question has ended.",
        not_yours="This question is no longer yours to answer here.",
        changed="This question was handed over with a note that this message lacks. Use the newer one, or askrelay.",
        linked="This chat is now linked to {person}. Questions will arrive here.",
        link_notice="The {service} account `{account}` was linked to you, and can now answer your questions. "
        "If it is not yours, remove it in Settings.",
        bad_code="That code is wrong, used or over 10 minutes old. Get a new one in askrelay's Settings.",
        taken="This chat is already linked to {person}. Remove that link in askrelay's Settings first.",
        not_linked="This chat is not linked to anyone. Get a code in askrelay's Settings, and send it here.",
        test="This is a test from askrelay. Questions will arrive here.",
        nothing_changed="Nothing was changed.",
        forwarded="This button works only for the person that it was sent to, in their own chat.",
        not_a_reply="To answer a question, press one of its buttons or reply to its message (in Slack, in its thread). "
        "To see the questions that are waiting, send: pending",
        not_a_question="That message is not a question that is waiting. To see those that are, send: pending",
        use_the_buttons="This question is answered with its buttons.",
        only_text="Only text can be an answer.",
        too_long="That is too long for a chat. Open askrelay to answer.",
        failed="askrelay could not finish that. Open askrelay to see how the question stands.",
        none_pending="No question is waiting for you.",
        more_pending="More questions are waiting.",
    ),
    "pt": ChatWords(
        yes="Sim",
        no="Não",
        confirm="Confirmar",
        allow="Permitir",
        deny="Negar",
        decline="Recusar",
        show="Mostrar perguntas",
        context="Contexto",
        note_from="Nota de {person}",
        choose_a_number="Escolha pelo número:",
        reply_to_answer="Escreva a sua resposta respondendo a esta mensagem.",
        not_shown_whole="Esta conversa não consegue mostrar tudo. Abra o askrelay para responder.",
        on_the_server="No computador que roda o askrelay: ",
        about_a_question="Isto é sobre uma pergunta. O cartão dela mostra os dois.",
        yeses="Aprovações: {count} de {needed}.",
        yeses_from=" Sim de {people}.",
        your_part_is_done=" Você já fez a sua parte. Até os outros decidirem, ainda pode impedir.",
        edited_by="{person} editou a entrada, e esta é a nova.",
        edited_since="A entrada foi editada, então esta mensagem não vale mais. Use a mais nova, ou o askrelay.",
        all_said_yes="Aprovada por {people}.",
        answered="Respondida por {person}.",
        answered_with="Respondida por {person}: {answer}",
        allowed_with_edits="Permitida por {person}, com uma entrada diferente desta.",
        declined="Recusada por {person}.",
        expired="Expirou sem resposta.",
        cancelled="Cancelada.",
        ended="Esta pergunta terminou.",
        not_yours="Você não pode mais responder a esta pergunta aqui.",
        changed="Esta pergunta foi repassada com uma nota que falta nesta mensagem. Use a mais nova, ou o askrelay.",
        linked="Esta conversa agora está vinculada a {person}. As perguntas vão chegar aqui.",
        link_notice="A conta `{account}` do {service} foi vinculada a você e agora pode responder às suas perguntas. "
        "Se não for sua, remova-a nos Ajustes.",
        bad_code="Esse código está errado, já foi usado ou tem mais de 10 minutos. Gere outro nos Ajustes do askrelay.",
        taken="Esta conversa já está vinculada a {person}. Remova antes esse vínculo nos Ajustes do askrelay.",
        not_linked="Esta conversa não está vinculada a ninguém. Gere um código nos Ajustes do askrelay e envie-o aqui.",
        test="Este é um teste do askrelay. As perguntas vão chegar aqui.",
        nothing_changed="Nada foi alterado.",
        forwarded="Este botão só funciona para a pessoa a quem foi enviado, na conversa dela.",
        not_a_reply="Para responder a uma pergunta, toque em um dos botões ou responda à mensagem dela "
        "(no Slack, na conversa dela). Para ver as perguntas à espera, envie: pendentes",
        not_a_question="Essa mensagem não é uma pergunta à espera. Para ver as que estão, envie: pendentes",
        use_the_buttons="Esta pergunta se responde com os botões.",
        only_text="Só texto pode ser uma resposta.",
        too_long="É longo demais para uma conversa. Abra o askrelay para responder.",
        failed="O askrelay não conseguiu concluir. Abra o askrelay para ver como está a pergunta.",
        none_pending="Nenhuma pergunta está à sua espera.",
        more_pending="Há mais perguntas à espera.",
        reasons={
            Reason.WITHDRAWN: "O agente retirou a pergunta.",
            Reason.CALL_CANCELLED: "A chamada do agente foi cancelada.",
            Reason.CALL_CLOSED: "O agente encerrou a chamada.",
            Reason.SESSION_ENDED: "A sessão do agente terminou.",
            Reason.TOKEN_REVOKED: "O token do agente foi revogado.",
            Reason.TOKEN_EXPIRED: "O token do agente expirou.",
            Reason.HOST_MOVED_ON: "O programa do agente seguiu adiante.",
            Reason.SERVER_STOPPED: "O servidor parou enquanto o agente aguardava.",
            Reason.NEVER_CAME_BACK: "O agente não voltou para buscar a resposta.",
            Reason.ASK_FAILED: "O agente foi avisado de que o envio falhou.",
        },
    ),
}
# A message that is one of these words asks for the pending questions.
PENDING_COMMANDS = ("pending", "pendentes")


def language_of(tag: str) -> str:
    """Return the language that the bots have for a tag such as pt-BR."""
    language = tag[:2].lower()
    return language if language in CHAT_WORDS else "en"
