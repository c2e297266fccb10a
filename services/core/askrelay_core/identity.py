"""People and their devices, agents and their tokens, and the actor who makes a change."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass, field

from askrelay_core import limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.errors import Cause, Invalid

OWNER = "owner"
LOCAL_TOKEN = "local"
BOOTSTRAP_TOKEN = "bootstrap"


@dataclass(frozen=True, slots=True)
class Person:
    key: str
    name: str
    admin: bool
    away_until: int | None = None

    def view(self, groups: list[str]) -> views.Person:
        return {
            "name": self.name,
            "admin": self.admin,
            "awayUntil": rfc3339(self.away_until) if self.away_until else None,
            "groups": groups,
        }


@dataclass(frozen=True, slots=True)
class Actor:
    """Who makes a change. The audit trail records it as given, with `kind` as the record's `via`.

    `id` and `name` identify what a person acted through, such as a browser. Only an actor with a person can answer.
    """

    kind: str
    id: str | None = None
    name: str | None = None
    person: Person | None = None


# A command on the server's machine has no person: it is whoever can reach the store.
COMMAND = Actor("command")
AGENT = Actor("token")
SERVER = Actor("server")


@dataclass(frozen=True, slots=True)
class Device(Actor):
    """A browser that is signed in."""

    kind: str = field(default="device", init=False)
    id: str
    name: str
    person: Person


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    name: str
    # The digest of a secret that the gateway has not checked, as when the store was away. The scripts check it.
    unchecked: str | None = None
    expires_at: int | None = field(default=None, compare=False)


SAMPLE_TOKEN = Token("sample", "sample")


@dataclass(frozen=True, slots=True)
class Askable:
    """Whom a token may ask: some of the names, and how many more there are."""

    default: str | None
    names: list[str]
    more: int


@dataclass(frozen=True, slots=True)
class Agent:
    token: Token
    name: str
    client: str | None = None
    session: str | None = None
    # The session of the hooks of the same host, which may then collect this MCP session's messages.
    hook_session: str | None = None

    @property
    def tag(self) -> str | None:
        """Returns a few characters that tell agents of the same name apart, or None if there is no session."""
        return self.session[:4] if self.session else None

    @property
    def mailbox(self) -> str:
        """Returns where people's messages wait for this agent. It chose its own name, so a session counts first."""
        return self.session or f"{self.token.id}-{name_digest(self.name)}"

    def card(self) -> views.Agent:
        return {"name": self.name, "client": self.client, "tokenName": self.token.name}


def name_key(name: str) -> str:
    """Returns the form under which a name is looked up. It ignores case, outer spaces and Unicode form."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def name_digest(agent_name: str) -> str:
    return digest(agent_name)[:16]


def checked_name(name: str, longest: int = limits.NAME_LENGTH) -> str:
    """Returns a name without outer spaces. Raises Invalid if it is empty, too long or not printable."""
    # A pasted name may have a no-break space, and a Japanese keyboard types a wide one.
    clean = "".join(" " if unicodedata.category(character) == "Zs" else character for character in name.strip())
    if not (clean and len(clean) <= longest and clean.isprintable()):
        raise Invalid(
            f"{name!r} cannot be a name: use 1 to {longest} printable characters.", Cause.BAD_NAME, limit=longest
        )
    return clean


def checked_token_name(name: str) -> str:
    """Checks the name of a token that exists. An owned one has its owner's name in front, and so may be longer."""
    return checked_name(name, 2 * limits.NAME_LENGTH + 1)


def label_in(name: str, owner: Person) -> str:
    """Returns the part of `person/label` after the slash. The owner's name may have been left out."""
    person, _, label = name.rpartition("/")
    return label if name_key(person) == name_key(owner.name) else name


def checked_label(label: str) -> str:
    """Checks what follows the owner's name in a token's. With a slash, two people could claim the same name."""
    if "/" in name_key(label):
        raise Invalid(f"{label!r} cannot be the name of a person's token: leave out the slash.", Cause.SLASH_IN_NAME)
    return checked_name(label)


def display_name(claimed: object) -> str | None:
    """Cuts the name that an agent gave itself to one short line. A bad name is no reason to refuse a question."""
    if not isinstance(claimed, str):
        return None
    line = " ".join(claimed[: limits.NAME_LENGTH * 4].split())
    return "".join(filter(str.isprintable, line))[: limits.NAME_LENGTH] or None


def new_token_secret() -> str:
    return f"ask_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """Returns what the store keeps in place of a secret. Secrets are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()
