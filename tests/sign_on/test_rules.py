"""The settings as people type them, and who is admitted."""

import subprocess
import sys

import pytest

from askrelay_core.errors import SetupError
from askrelay_core.settings import load_settings
from askrelay_core.sign_on import GOOGLE
from askrelay_realtime.sign_on.admission import admit, merged, require_complete
from askrelay_realtime.sign_on.attempts import checked_next
from askrelay_realtime.sign_on.failures import SignOnError, Why
from askrelay_realtime.sign_on.page import failure_page

GUID = "0a1b2c3d-0000-4000-8000-00000000000f"
ENTRA = f"https://login.microsoftonline.com/{GUID}/v2.0"
COMPLETE = {
    "oidc_issuer": "https://id.example.com",
    "oidc_client_id": "id",
    "oidc_client_secret": "secret",
    "oidc_allow": "domain:example.com, group:Site Reliability",
    "public_url": "https://ask.example.com",
}
ANA = {"sub": "1", "email": "ana@example.com", "email_verified": True}


@pytest.fixture
def settings(tmp_path):
    return lambda **given: load_settings(tmp_path, **COMPLETE | given)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("oidc_issuer", "accounts.google.com", GOOGLE),
        ("oidc_issuer", ' "HTTPS://Accounts.Google.com:443/" ', GOOGLE),
        ("oidc_issuer", "https://id.test/realms/Co/.well-known/openid-configuration", "https://id.test/realms/Co"),
        ("oidc_issuer", f"https://login.microsoftonline.com/{GUID.upper()}", ENTRA),
        ("oidc_issuer", f"{ENTRA}/.well-known/openid-configuration?appid=1", ENTRA),
        ("oidc_allow", "Domain: @Example.COM group:/On Call,", ("domain:example.com", "group:On Call")),
        ("oidc_allow", f"'*', group:{GUID.upper()}", ("*", f"group:{GUID}")),
        ("oidc_groups", "/sre = Ops, On Call=ops", (("sre", "Ops"), ("On Call", "ops"))),
        ("oidc_admin_group", "/admins", "admins"),
    ],
)
def test_a_setting_is_read_as_it_was_meant(settings, name, typed, meant):
    assert getattr(settings(**{name: typed}), name) == meant


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("oidc_issuer", "http://id.example.com", "ISSUER: it must start with https://"),
        ("oidc_issuer", "https://login.microsoftonline.com/common/v2.0", "your directory's ID"),
        ("oidc_issuer", "ftp://id.example.com", "must be an address"),
        ("oidc_issuer", "", "ASKRELAY_OIDC_ISSUER is not"),
        ("oidc_allow", "", "needs ASKRELAY_OIDC_ALLOW"),
        ("oidc_allow", "example.com", "ALLOW: 'example.com' is none of `domain:example.com`"),
        ("oidc_allow", "domain:ana@example.com", "a whole domain"),
        ("oidc_allow", "domain:*.example.com", "no wildcard"),
        ("oidc_groups", "ops", "not `theirs=ours`"),
        ("oidc_groups", "a=b c=d", "Put commas between pairs"),
        ("oidc_groups", "a=Owner", "cannot be a group's name"),
        ("oidc_client_secret", "", "needs ASKRELAY_OIDC_CLIENT_SECRET"),
        ("public_url", "", "needs ASKRELAY_PUBLIC_URL"),
    ],
)
def test_a_wrong_setting_is_named(settings, name, typed, cause):
    with pytest.raises(SetupError, match=cause):
        require_complete(settings(**{name: typed}))


@pytest.mark.parametrize(
    ("claims", "given", "why"),
    [
        ({"email": "Ana@EXAMPLE.com", "email_verified": "true"}, {}, None),
        ({"email": "ana@example.com.evil.test"}, {}, Why.NOT_ALLOWED),
        ({"email": "ana@sub.example.com"}, {}, Why.NOT_ALLOWED),
        ({"email": "ana@example.com@evil.test"}, {}, Why.NOT_ALLOWED),
        ({"email": "example.com"}, {}, Why.NOT_ALLOWED),
        ({"email": "ana@\u212a.test"}, {"oidc_allow": "domain:k.test"}, Why.NOT_ALLOWED),
        ({"email": None, "preferred_username": "ana@example.com"}, {}, Why.NOT_ALLOWED),
        ({"email_verified": "false"}, {}, Why.UNVERIFIED),
        ({"email_verified": None}, {"oidc_issuer": ENTRA}, Why.UNVERIFIED),
        ({"email_verified": None, "xms_edov": True}, {"oidc_issuer": ENTRA}, None),
        ({}, {"oidc_issuer": GOOGLE}, Why.UNMANAGED),
        ({"hd": "example.com"}, {"oidc_issuer": GOOGLE}, None),
        ({"email": None, "groups": [7, "/Site Reliability"]}, {}, None),
        ({"email": None, "groups": "Site Reliability"}, {}, None),
        ({"email": None, "groups": ["site reliability"]}, {}, Why.NOT_ALLOWED),
        ({"email": None, "realm": {"roles": ["Site Reliability"]}}, {"oidc_groups_claim": "realm.roles"}, None),
        ({"_claim_names": {"groups": "src1"}}, {}, Why.TOO_MANY_GROUPS),
        ({"_claim_names": {"groups": "src1"}}, {"oidc_allow": "domain:example.com"}, None),
        ({"email": None}, {"oidc_allow": "*"}, None),
    ],
)
def test_who_is_admitted(settings, claims, given, why):
    try:
        admit(ANA | claims, settings(**given))
        refused = None
    except SignOnError as error:
        refused = error.why
    assert refused == why


def test_an_address_is_not_verified_by_what_was_said_of_another(settings):
    with pytest.raises(SignOnError, match="unverified"):
        admit(merged(ANA | {"email": "ana@home.test"}, {"email": "ana@example.com"}), settings())


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"preferred_username": "Ana.Lima@example.com"}, "Ana.Lima"),
        ({"preferred_username": "null"}, "ana"),
        ({"preferred_username": "owner/ci\u202e\n"}, "owner ci"),
        ({"preferred_username": "a" * 300}, "a" * 56),
        ({"email": 5, "name": "Zé Lima"}, "Zé Lima"),
        ({"email": None}, "person"),
    ],
)
def test_a_new_persons_name(settings, claims, name):
    assert admit(ANA | claims, settings(oidc_allow="*")).name == name


@pytest.mark.parametrize(
    "path",
    ["//evil.test", "/\\evil.test", "/\t/evil.test", "https://evil.test", "@evil.test", "/a\r\nb", "/" + "a" * 2000],
)
def test_next_is_a_path_on_this_server(path):
    with pytest.raises(SignOnError, match="bad_next"):
        checked_next(path)


@pytest.mark.parametrize("why", Why)
def test_each_failure_has_a_page_in_both_languages_on_which_text_stays_text(why):
    error = SignOnError(why, "<b>{0}")
    pages = [failure_page(error, spoken, '/"><b>', linking=False).body for spoken in ("de,en;q=0.8,pt;q=0.5", "pt-BR")]
    assert [b'lang="en"' in pages[0], b'lang="pt"' in pages[1], b"<b>" in b"".join(pages)] == [True, True, False]


@pytest.mark.slow
def test_a_server_with_no_issuer_does_not_load_authlib():
    program = (
        "import sys, pathlib, askrelay.local.all_in_one as all; settings = all.Settings(data_dir=pathlib.Path());"
        "all.Realtime(all.Store('redis://127.0.0.1:1', settings), settings, all.set_ups);"
        "sys.exit('askrelay_realtime.sign_on.provider' in sys.modules or 'authlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
