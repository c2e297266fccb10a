"""The JSON that the services send, defined once.

mypy holds the code that builds each reply to these types, and nothing checks them at run time. `schemas.py` turns
them into the OpenAPI document's schemas and the app's types, docstrings included. After a change here, run
`scripts/api_types.py`.

Each takes TypedDict from typing_extensions, since before Python 3.12 pydantic cannot read the standard library's.
"""

from askrelay_core.views.admin import *  # noqa: F403
from askrelay_core.views.errors import *  # noqa: F403
from askrelay_core.views.events import *  # noqa: F403
from askrelay_core.views.messages import *  # noqa: F403
from askrelay_core.views.people import *  # noqa: F403
from askrelay_core.views.questions import *  # noqa: F403
