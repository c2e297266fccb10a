"""`python -m harness.oauth_server PORT CERTIFICATE ARGUMENT...` runs askrelay, which reaches only a DocumentSite."""

import ssl
import sys
from functools import partial

from askrelay.main import main
from askrelay_client.addresses import is_loopback
from askrelay_realtime.oauth import routes
from harness.oauth import LoopbackResolver

port, certificate, *arguments = sys.argv[1:]
tls = ssl.create_default_context(cafile=certificate)
routes.Documents = partial(routes.Documents, LoopbackResolver(int(port)), is_loopback, tls)
main(arguments, prog_name="askrelay")
