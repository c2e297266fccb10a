"""Why an OAuth request is refused. The consent page has a sentence for each code, which the app need not carry."""

from typing import ClassVar


class OAuthRefusal(Exception):
    code: ClassVar[str] = "invalid_request"
    default: ClassVar[str] = ""

    def __init__(self, message: str = "") -> None:
        self.message = message or self.default
        super().__init__(self.message)


class UnknownClient(OAuthRefusal):
    code = "unknown_client"
    default = "`client_id` was not registered with this server."


class BadMetadata(OAuthRefusal):
    code = "bad_client_metadata"


class UnknownRedirect(OAuthRefusal):
    code = "unknown_redirect"
    default = "`redirect_uri` is not one that this client has registered."


class OtherResource(OAuthRefusal):
    code = "invalid_target"


class OtherPerson(OAuthRefusal):
    code = "other_person"
    default = "`person` must be the name of whoever is signed in."
