"""The page that says why a sign-in failed. It is written here, since the app may not have been loaded."""

import base64
import hashlib
import re
from html import escape
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse

from askrelay_realtime.sign_on.failures import SignOnError, Why

# The status, and the sentence in English and in Portuguese. `{}` is the error's fact.
_CAUSES = {
    Why.OFF: (
        404,
        "This askrelay has no single sign-on. Use a sign-in link or a code.",
        "Este askrelay não tem login único. Use um link de acesso ou um código.",
    ),
    Why.BAD_NEXT: (
        400,
        "The page that this link leads to is not on this server, or its address is too long.",
        "A página a que este link leva não é deste servidor, ou o endereço dela é longo demais.",
    ),
    Why.UNKNOWN_ATTEMPT: (
        400,
        "This sign-in has been used, took over 30 minutes, or was begun in another browser. It also needs cookies.",
        "Este login já foi usado, levou mais de 30 minutos ou começou em outro navegador. Ele também exige cookies.",
    ),
    Why.DENIED: (
        403,
        "The sign-in was cancelled, or your company's sign-in service refused it ({}).",
        "O login foi cancelado, ou o serviço de login da sua empresa o recusou ({}).",
    ),
    Why.PROVIDER_AWAY: (
        503,
        "Your company's sign-in service cannot be reached. Try again shortly. Nobody has been signed out.",
        "O serviço de login da sua empresa não responde. Tente de novo em instantes. Nenhuma sessão foi encerrada.",
    ),
    Why.MISCONFIGURED: (
        503,
        "askrelay's set-up for your company's sign-in service is wrong ({}). Ask an admin to run “askrelay doctor”.",
        "A configuração do serviço de login no askrelay está errada ({}). Peça a um admin que rode “askrelay doctor”.",
    ),
    Why.BAD_REPLY: (
        400,
        "The reply of your company's sign-in service did not pass a check ({}). If it happens again, tell an admin.",
        "A resposta do serviço de login da sua empresa falhou em uma verificação ({}). Se persistir, avise um admin.",
    ),
    Why.NOT_ALLOWED: (
        403,
        "{} is not among those who may use this askrelay. Use another account, or ask an admin.",
        "{} não está entre as contas que podem usar este askrelay. Use outra conta ou fale com um admin.",
    ),
    Why.UNVERIFIED: (
        403,
        "Your company's sign-in service does not say that {} is verified. Verify the address there, or ask an admin.",
        "O serviço de login da sua empresa não diz que {} foi verificado. Verifique o endereço ou fale com um admin.",
    ),
    Why.UNMANAGED: (
        403,
        "{} is not an account of your company's Google Workspace. Use your work account.",
        "{} não é uma conta do Google Workspace da sua empresa. Use sua conta de trabalho.",
    ),
    Why.TOO_MANY_GROUPS: (
        403,
        "{} is in too many groups for the sign-in service to list. Ask an admin to send askrelay only those it needs.",
        "{} está em grupos demais para o serviço de login listar. Peça a um admin que envie só os que o askrelay usa.",
    ),
    Why.SIGNED_OUT: (
        403,
        "The session that began this link has ended, so nothing was linked.",
        "A sessão que começou este vínculo terminou, e nada foi vinculado.",
    ),
    Why.ANOTHER_PERSON: (
        409,
        "This browser is signed in as {}, and that account is not theirs. Link it in Settings, or sign out first.",
        "Este navegador está na sessão de {}, que não tem essa conta. Vincule-a em Ajustes ou saia primeiro.",
    ),
    Why.ACCOUNT_TAKEN: (
        409,
        "That account is already linked to {}. If that is you too, ask an admin to remove that person, and link again.",
        "Essa conta já está vinculada a {}. Se é você, peça a um admin que remova essa pessoa e vincule de novo.",
    ),
    Why.ALREADY_LINKED: (
        409,
        "{} is already linked to another account. Whoever runs the server can undo that with “askrelay user unlink”.",
        "{} já tem outra conta vinculada. Quem administra o servidor pode desfazer isso com “askrelay user unlink”.",
    ),
    Why.STORE_AWAY: (
        503,
        "askrelay cannot use its store just now. Try again shortly.",
        "O askrelay não consegue usar seu armazenamento agora. Tente de novo em instantes.",
    ),
}
_WORDS = {
    "en": ("Could not sign you in", "Could not link your account", "Try again", "Open askrelay"),
    "pt": ("Não foi possível entrar", "Não foi possível vincular sua conta", "Tentar de novo", "Abrir o askrelay"),
}
_STYLE = """
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; background: #f5f5f9; color: #171826 }
@media (prefers-color-scheme: dark) { :root { background: #0d0e14; color: #eef0f7 } }
main { max-width: 24rem; margin: 12vh auto 0; padding: 0 .5rem; text-align: center; overflow-wrap: anywhere }
h1 { font-size: 1.5rem }
a { display: block; margin-top: .75rem; padding: .75rem; border-radius: .75rem; color: inherit; font-weight: 600 }
a:first-of-type { margin-top: 1.5rem; background: #5b48e6; color: #fff; text-decoration: none }
"""
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; img-src 'self'; style-src 'sha256-{_STYLE_HASH}'; frame-ancestors 'none'"


def failure_page(error: SignOnError, accept_language: str, next_path: str, *, linking: bool) -> HTMLResponse:
    spoken = re.search(r"(?:^|,)\s*(en|pt)\b", accept_language.lower())
    language = spoken[1] if spoken else "en"
    status, english, portuguese = _CAUSES[error.why]
    sentence = (english if language == "en" else portuguese).format(f"<bdi>{escape(error.fact)}</bdi>")
    not_signed_in, not_linked, again, open_app = _WORDS[language]
    title = not_linked if linking else not_signed_in
    links = f'<a href="{escape(next_path) if linking else "/"}">{open_app}</a>'
    if not linking and error.why not in (Why.OFF, Why.ANOTHER_PERSON):
        # Otherwise the provider would send the same account straight back.
        query = {"next": next_path} | ({"afresh": "1"} if error.why == Why.NOT_ALLOWED else {})
        links = f'<a href="/auth/login?{escape(urlencode(query))}">{again}</a>{links}'
    page = (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="/icon.svg">'
        f"<title>{title}</title><style>{_STYLE}</style>"
        f'<main data-cause="{error.why}"><img src="/icon.svg" alt="askrelay" width="56" height="56">'
        f"<h1>{title}</h1><p>{sentence}</p>{links}</main></html>"
    )
    return HTMLResponse(page, status, {"Content-Security-Policy": _POLICY})
