"""Every setting. docs/settings.md is generated from this class, and askrelay_client/setting_names.py lists it."""

import ipaddress
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
import structlog
from dotenv.parser import parse_stream
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from askrelay_client.addresses import host_of, is_loopback
from askrelay_client.addresses import origin_of as origin_of
from askrelay_client.local_server import TOKEN_FILE
from askrelay_client.rules import checked_secret
from askrelay_client.setting_names import warning_about
from askrelay_client.settings import DEFAULT_PORT as DEFAULT_PORT
from askrelay_client.settings import FILE_NAME as FILE_NAME
from askrelay_client.settings import ClientSettings
from askrelay_core import limits, sign_on
from askrelay_core.clock import parse_duration, parse_seconds
from askrelay_core.errors import SetupError
from askrelay_core.files_url import checked_files_url
from askrelay_core.push import keys
from askrelay_core.push.subject import PROJECT_SUBJECT, checked_subject
from askrelay_core.sizes import format_size, parse_size

log = structlog.get_logger()


def _timeout(value: object) -> int:
    ms = parse_duration(str(value))
    if not limits.MIN_TIMEOUT_MS <= ms <= limits.MAX_TIMEOUT_MS:
        raise ValueError(f"{value!r} is not between 1s and 7d")
    return ms


def _redis_url(url: str) -> str:
    if url and not url.startswith(("redis://", "rediss://", "unix://", "redis+sentinel://", "rediss+sentinel://")):
        raise ValueError("it must start with redis://, rediss://, unix:// or redis+sentinel://")
    return url


def _room_for_a_store(size: int) -> int:
    if not 8 * 2**20 <= size <= 2**40:
        raise ValueError(f"{format_size(size)} is not between 8mb and 1tb; write a size with its unit, such as 2gb")
    return size


def _bot_token(text: str) -> str:
    """Cleans a pasted token. Its channel reports one that is wrong, which must not stop the other channels."""
    return re.sub(r"^(?:bot(?=\d)|Bearer +)", "", text.strip("\"'`<> "))


def _api_origin(url: str) -> str:
    try:
        return origin_of(re.sub(r"(?<!/)/(?:api|bot)?/*$", "", url))
    except ValueError:
        # The URL is left out, since one that was copied from a request has the token in it.
        raise ValueError("it must be an address with no path, such as https://api.example.com") from None


def _origins(value: object) -> object:
    return tuple(map(origin_of, value.replace(",", " ").split())) if isinstance(value, str) else value


def _networks(value: object) -> object:
    if not isinstance(value, str):
        return value
    return tuple(str(ipaddress.ip_network(word, strict=False)) for word in value.replace(",", " ").split())


def _unless_empty(check: Callable[[str], str]) -> AfterValidator:
    return AfterValidator(lambda text: text and check(text))


Origin = Annotated[str, AfterValidator(origin_of)]
BotToken = Annotated[str, AfterValidator(_bot_token)]
ApiOrigin = Annotated[str, AfterValidator(_api_origin)]
TimeoutMs = Annotated[int, BeforeValidator(_timeout)]
Bytes = Annotated[int, BeforeValidator(lambda value: parse_size(str(value)))]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ASKRELAY_",
        env_file_encoding="utf-8",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        frozen=True,
    )

    data_dir: Path = Field(
        description="The data folder. It holds the settings file, so only the environment or `--data-dir` sets it."
    )
    redis_url: Annotated[str, AfterValidator(_redis_url)] = Field(
        "",
        repr=False,
        description="A Redis or Valkey server, 7.0 or later ([the forms](#your-own-redis)). "
        "With none, `serve` runs a private one.",
    )
    redis_prefix: str = Field(
        "askrelay",
        description="The prefix of every Redis key and channel. Installations with different ones can share a server.",
    )
    redis_min_replicas: int | None = Field(
        None,
        ge=0,
        description="How many replicas must confirm a change before anyone sees it. With none given, 1 under "
        "Sentinel and otherwise 0. Set it to the number of replicas to [put safety before "
        "availability](architecture.md#what-a-failover-can-still-lose).",
    )
    files_url: Annotated[str, AfterValidator(checked_files_url)] = Field(
        "",
        description="The [object store](storage.md) for large texts and the older audit trail: `file:///…` or "
        "`s3://…`. With none, the private store uses `files` in the data folder, and your own Redis keeps everything.",
    )
    store_max_memory: Annotated[Bytes, AfterValidator(_room_for_a_store)] = Field(
        "1gb",  # type: ignore[assignment]
        description="The private store's `maxmemory`. It takes no new questions above 80% of this. A Redis of your "
        "own has its own setting; give its size here only if it [does not report that](#managed-services).",
    )
    retention_days: float = Field(30, gt=0, le=36_500, description="How long ended questions, and notices, are kept.")
    audit_retention_days: float = Field(365, gt=0, le=36_500, description="How long the audit trail is kept.")
    port: int = Field(DEFAULT_PORT, ge=1, le=65_535, validation_alias="PORT", description="The port to listen on.")
    public_url: Origin = Field(
        "",
        description="The address at which other machines reach this server. Set it behind any proxy or tunnel. "
        "While it is set, every agent needs a token.",
    )
    trusted_proxies: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_networks)] = Field(
        (),
        description="The comma-separated addresses or networks of the proxies in front. "
        "Only their `X-Forwarded-For` and `-Proto` headers are believed.",
    )
    metrics_port: int | None = Field(
        None,
        ge=0,
        le=65_535,
        description="The port of `/metrics`; 0 turns it off. With none given, 9090 for a single service and off "
        "under `serve`.",
    )
    push_origins: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_origins)] = Field(
        (),
        description="Push services to allow beside the browser makers' own, comma-separated. `*.` matches subdomains.",
    )
    vapid_private_key: Annotated[str, _unless_empty(keys.checked_private_key)] = Field(
        "",
        repr=False,
        validation_alias="VAPID_PRIVATE_KEY",
        description="The key that signs pushes, as raw base64url. With none, one is made and kept in the store.",
    )
    vapid_public_key: Annotated[str, _unless_empty(keys.checked_public_key)] = Field(
        "", validation_alias="VAPID_PUBLIC_KEY", description="Its public key. Optional, and checked against it."
    )
    vapid_subject: Annotated[str, AfterValidator(checked_subject)] = Field(
        "",
        validation_alias="VAPID_SUBJECT",
        description="Whom a push service may contact: a `mailto:` address or an `https://` URL. "
        f"With none, the public URL's host, else `{PROJECT_SUBJECT}`.",
    )
    telegram_token: BotToken = Field(
        "", repr=False, description="The token of a [Telegram bot](chat.md). Only the push worker needs it."
    )
    telegram_api_url: ApiOrigin = Field("https://api.telegram.org", description="Where Telegram's Bot API is.")
    slack_bot_token: BotToken = Field(
        "", repr=False, description="The bot token (`xoxb-`) of a [Slack app](chat.md). Only the push worker needs it."
    )
    slack_app_token: BotToken = Field(
        "", repr=False, description="That app's app-level token (`xapp-`), for Socket Mode."
    )
    slack_api_url: ApiOrigin = Field(
        "https://slack.com", description="Where Slack's Web API is, with or without `/api`."
    )
    oidc_issuer: Annotated[str, AfterValidator(sign_on.checked_issuer)] = Field(
        "", description="The OpenID Connect provider for [single sign-on](sign-on.md). It needs the next three too."
    )
    oidc_client_id: Annotated[str, AfterValidator(sign_on.unquoted)] = Field(
        "", description="askrelay's client ID at that provider."
    )
    oidc_client_secret: str = Field("", repr=False, description="Its secret. Only the realtime service needs it.")
    oidc_allow: Annotated[tuple[str, ...], NoDecode, BeforeValidator(sign_on.read_allowed)] = Field(
        (), description="Who may join: comma-separated `domain:example.com` and `group:NAME` entries, or `*`."
    )
    oidc_groups_claim: str = Field("groups", description="The claim that lists a person's groups at the provider.")
    oidc_groups: Annotated[tuple[tuple[str, str], ...], NoDecode, BeforeValidator(sign_on.read_mapped_groups)] = Field(
        (), description="The groups that follow the provider's, as comma-separated `theirs=ours` pairs."
    )
    oidc_admin_group: Annotated[str, AfterValidator(sign_on.unquoted), AfterValidator(sign_on.group_key)] = Field(
        "", description="The provider's group whose members are admins. With none, the provider changes no role."
    )
    oidc_only: bool = Field(False, description="`true` turns invitations off, but for `askrelay pair` on the server.")
    hold_seconds: Annotated[float, BeforeValidator(lambda value: parse_seconds(str(value)))] | None = Field(
        None,
        description="How long a call blocks before it returns `pending`, in place of each host's own hold.",
    )
    default_timeout: TimeoutMs = Field(
        "5m",  # type: ignore[assignment]  # A default is validated like any other value.
        description="The deadline of an `ask_user` that gives no `timeoutMs`.",
    )
    min_timeout: TimeoutMs = Field(
        "1s",  # type: ignore[assignment]
        description="The shortest deadline. A question that asks for less gets this.",
    )
    remind_before: TimeoutMs | None = Field(
        None,
        description="Push one reminder this long before a question's deadline, such as `2m`. With none, no reminder.",
    )
    bootstrap_token: Annotated[str, AfterValidator(checked_secret)] = Field(
        "",
        repr=False,
        description="A secret of your own, 16 characters or more, registered as the token `bootstrap`.",
    )
    personal_tokens: bool = Field(
        False,
        description="With `true`, each person can make [tokens of their own](teams.md#personal-tokens) in Settings.",
    )
    oauth: bool = Field(
        False,
        description="Lets a host connect with the URL alone, [by OAuth](oauth.md), and ask the person who consents. "
        "It needs the public URL.",
    )
    max_pending_per_token: int = Field(1_000, ge=1, description="How many questions one token may have pending.")
    max_asks_per_minute: int = Field(
        6_000, ge=1, description="How many questions and notices one token may send in a minute."
    )
    max_bytes_per_token: Bytes | None = Field(
        None,
        description="All that one token may hold in Redis, such as `128mb`, its notices and ended questions included. "
        "With none given, a quarter of `maxmemory`.",
    )
    max_file_bytes_per_token: Bytes = Field(
        "2gb",
        validate_default=True,
        description="How much the [files](files.md) that one token has uploaded may take in the object store. Each "
        "person has as much.",
    )
    max_waiters: int = Field(
        15_000,
        ge=1,
        description="How many calls one gateway holds, and at most three quarters of its limit on open files. "
        "Further calls return `pending` after a second.",
    )
    url: Origin = Field(
        "",
        description="A remote server for `stdio`, `ask`, `notify`, `connect` and the Python client to use.",
    )
    token: Annotated[str, AfterValidator(checked_secret)] = Field(
        "", repr=False, description="The token that those commands and the client use, in place of `local`."
    )

    @field_validator("vapid_public_key")
    @classmethod
    def _belongs_to_the_private_key(cls, public_key: str, info: ValidationInfo) -> str:
        private_key = info.data.get("vapid_private_key")
        if public_key and private_key and keys.public_key_of(private_key) != public_key:
            raise ValueError("it is not the public key of VAPID_PRIVATE_KEY")
        return public_key

    @field_validator("oauth")
    @classmethod
    def _has_an_issuer(cls, is_on: bool, info: ValidationInfo) -> bool:
        # A public URL that is wrong has its own message.
        url = info.data.get("public_url", "https:")
        if is_on and not (url.startswith("https:") or is_loopback(host_of(url))):
            raise ValueError("it needs ASKRELAY_PUBLIC_URL, which must start with https:// unless it is on localhost")
        return is_on

    @property
    def replicas_to_confirm(self) -> int:
        return int("+sentinel://" in self.redis_url) if self.redis_min_replicas is None else self.redis_min_replicas

    @property
    def sign_on_mode(self) -> Literal["offered", "only"] | None:
        if not self.oidc_issuer:
            return None
        return "only" if self.oidc_only else "offered"

    @property
    def file(self) -> Path:
        return self.data_dir / FILE_NAME

    @property
    def for_clients(self) -> ClientSettings:
        return ClientSettings(self.data_dir, self.url, self.token, self.port)

    @property
    def local_token_file(self) -> Path:
        return self.data_dir / TOKEN_FILE


def variable(field: str) -> str:
    return str(Settings.model_fields[field.lower()].validation_alias or f"ASKRELAY_{field.upper()}")


def data_folder(flag: Path | None) -> Path:
    chosen = flag or os.environ.get("ASKRELAY_DATA_DIR", "").strip()
    try:
        return Path(chosen or platformdirs.user_data_dir("askrelay", appauthor=False)).expanduser().resolve()
    except RuntimeError as error:
        raise SetupError(f"{chosen} cannot be the data folder: {error}") from None


def load_settings(data_dir: Path | None = None, **flags: Any) -> Settings:
    """Flags win over the environment, which wins over the settings file."""
    folder = data_folder(data_dir)
    given = {("PORT" if name == "port" else name): value for name, value in flags.items() if value is not None}
    file = folder / FILE_NAME
    try:
        _check_file(file)
        settings = Settings(_env_file=file, data_dir=folder, **given)
        if settings.redis_url or settings.files_url:
            return settings
        return settings.model_copy(update={"files_url": f"file://{folder / 'files'}"})
    except ValidationError as error:
        faults = [
            f"{variable(str(fault['loc'][0]))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        ]
        raise SetupError(f"{'; '.join(faults)}. Settings come from flags, the environment and {file}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None


def _check_file(file: Path) -> None:
    """Refuses a line that dotenv or pydantic would skip in silence. A skipped public URL would let strangers ask."""
    if not file.exists():
        return
    with file.open(encoding="utf-8") as lines:
        for entry in parse_stream(lines):
            text = entry.original.string
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            place = f"{file}, line {line}"
            if entry.error or (entry.key and entry.value is None):
                raise SetupError(f"{place}: write NAME=value, and close any quote.")
            if entry.key and (warning := warning_about(entry.key)):
                log.warning(f"{place}: {warning}")
