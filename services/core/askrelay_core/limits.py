"""The fixed limits. Lengths count code points."""

from askrelay_client import rules

# A request's head is its URL and its headers.
HEAD_BYTES = 64 * 1024
HEAD_SECONDS = 15
BODY_BYTES = 4 * 1024 * 1024
BODY_SECONDS = 60
JSON_DEPTH = 32
# The deadline of a question from a tool or a route that has none of its own.
DAY_MS = 24 * 3600 * 1000
QUESTION_LENGTH = 10_000
CONTEXT_LENGTH = 200_000
ANSWER_LENGTH = 100_000
OPTIONS = 50
# The properties of a `schema`, the options of one, and the size of them all, which a list must be able to send whole.
FIELDS = 50
FIELD_OPTIONS = 1_000
FIELDS_BYTES = 50_000
# A browser would round a whole number that is larger.
FIELD_NUMBER = 2**53 - 1
# How many different people a question may need a yes from.
APPROVERS = 20
# Lists send the note of each of those yeses.
APPROVAL_NOTE_LENGTH = 2_000
HANDOVER_NOTE_LENGTH = 2_000
KEY_LENGTH = 1_000
# An ask's `metadata`, as compact JSON in UTF-8.
METADATA_BYTES = 4096
NAME_LENGTH = 64
# How many tokens one person may own, OAuth grants included.
TOKENS_PER_PERSON = 25
# A person's message to an agent: its length, how many may wait for one agent or on one card, and a thread's length.
MESSAGE_LENGTH = 10_000
UNCOLLECTED_MESSAGES = 50
MESSAGES_IN_THREAD = 100
# How many groups have a label of their own in the metrics.
GROUP_LABELS = 50
PAGE = 200
# How many questions one request may allow, deny or decline.
BULK_IDS = 200

FILE_BYTES, FILES = rules.FILE_BYTES, rules.FILES
FILE_NAME_LENGTH = 120
# An upload may take this long, if it never stalls for BODY_SECONDS.
UPLOAD_SECONDS = 3600
# A file is stored in parts of this size. Stored files depend on it, so it must never change.
FILE_PART_BYTES = 512 * 1024

# Lists and events leave out a context, or a tool's input, that is larger.
LISTED_BYTES = 4096
# They also leave out any other field of a payload, such as the options, that is larger.
LISTED_PAYLOAD_BYTES = 64 * 1024
# A page, or a batch of events, takes no further item once it has this much.
PAGE_BYTES = 2 * 1024 * 1024

MIN_TIMEOUT_MS, MAX_TIMEOUT_MS = rules.MIN_TIMEOUT_MS, rules.MAX_TIMEOUT_MS
