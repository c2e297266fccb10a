"""Every key that askrelay keeps in Redis. A backup and the tests' checks are both driven by this list.

A name comes after the prefix and a colon. A word in capitals is a placeholder. NAME is a person's or a group's key.
"""

import re
from typing import Literal, NamedTuple

RedisType = Literal["string", "hash", "set", "zset", "stream"]


class Key(NamedTuple):
    name: str
    type: RedisType
    about: str
    # False for an index that stage.lua rebuilds, and for what is soon out of date.
    backed_up: bool
    # It may stay, with no expiry, when no question or notice is left. Any other key that does is a leak.
    permanent: bool = False

    @property
    def family(self) -> str:
        return self.name.partition(":")[0]

    @property
    def pattern(self) -> str:
        """Returns a pattern for the keys of this name, which reads the same as a regular expression and in Lua."""
        # Only a name, or the id that a client chose for its call, can have a colon in it.
        return re.sub("[A-Z]+", lambda word: ".+" if word[0] in ("NAME", "CALL") else "[^:]+", self.name)

    def matches(self, name: str) -> bool:
        return name.partition(":")[0] == self.family and re.fullmatch(self.pattern, name, re.DOTALL) is not None


KEYS = (
    # The installation
    Key("meta", "hash", "format, installation, epoch, order, heir, and keys", backed_up=True, permanent=True),
    Key("totals", "hash", "the counters behind the metrics", backed_up=True, permanent=True),
    Key("totals:labelled", "set", "the groups that have a label in the metrics", backed_up=True, permanent=True),
    Key("totals:NAME:answers", "hash", "such a group's counters of answers", backed_up=True, permanent=True),
    Key("totals:others", "hash", "the same for all other groups", backed_up=True, permanent=True),
    Key("totals:people", "hash", "the same for all people", backed_up=True, permanent=True),
    Key("totals:count", "hash", "how far read_group_metrics.lua has counted", backed_up=False, permanent=True),
    Key("audit", "stream", "the audit trail, which audit/records.py reads", backed_up=True, permanent=True),
    Key("events", "stream", "every change, as kind, id, version and lost", backed_up=False, permanent=True),
    Key("fence", "string", "what fence.py writes before each WAIT", backed_up=False),
    Key("restoring", "hash", "exists while a restore switches (lua/lib/switching.lua)", backed_up=False),
    Key("retry:ID", "string", "the result of a change or a rejoin, in case it is sent again", backed_up=True),
    Key("retry:DIGEST", "hash", "the id and fingerprint of what an Idempotency-Key created", backed_up=True),
    # The object store, and the audit trail's part of it
    Key("archive", "hash", "where the objects are (see lua/lib/objects.lua)", backed_up=False, permanent=True),
    Key("archive:CHORE:claim", "string", "the archiver that does a chore for now", backed_up=False),
    Key("trash", "zset", "objects with no reference left, by when to delete them", backed_up=False, permanent=True),
    Key("segments", "zset", "the objects that hold the older audit trail, by name", backed_up=False, permanent=True),
    Key("audit:rewrite", "hash", "a purge's progress through the audit stream", backed_up=False),
    Key("audit:head", "stream", "the entries that it has rewritten so far", backed_up=False),
    # People and groups
    Key("names", "hash", "each name key's entry (see lua/lib/recipients.lua)", backed_up=True, permanent=True),
    Key("removed", "hash", "the last entry of each removed person or group", backed_up=True, permanent=True),
    Key("groups:NAME", "set", "a person's groups", backed_up=True, permanent=True),
    Key("members:NAME", "set", "a group's people", backed_up=True, permanent=True),
    Key("away", "zset", "the people who are away, by when they are back", backed_up=False, permanent=True),
    Key("quiet", "zset", "people, by when their quiet hours next start or end", backed_up=False, permanent=True),
    # Devices and pairing
    Key("device:ID", "hash", "secret, person, DEVICE_FIELDS, and the state of its pushes", backed_up=True),
    Key("devices:NAME", "set", "a person's device ids", backed_up=True),
    Key("code:DIGEST", "hash", "a pairing's person, twin (its other code), id, madeOn, invitedBy", backed_up=False),
    Key("code:ID:spent", "hash", "madeOn and usedBy of a pairing that has been used", backed_up=False),
    Key("code:NAME:invitation", "string", "the digest of a person's lasting invitation", backed_up=False),
    Key("guesses", "string", "the number of wrong short codes in this minute", backed_up=False),
    Key("guesses:ADDRESS", "string", "the same, from one address", backed_up=False),
    # Accounts at the identity provider (lua/lib/identities.lua). Each link itself is in its person's entry.
    Key("identities", "hash", "each account's person", backed_up=False, permanent=True),
    Key("identity:ID", "hash", "an account's refresh token, and its last recheck", backed_up=False, permanent=True),
    Key("rechecks", "zset", "accounts, by when the provider is next asked", backed_up=False, permanent=True),
    Key("states", "zset", "the sign-ins that have lately come back from the provider", backed_up=False),
    # Pushes
    Key("endpoint:DIGEST", "string", "the device that a push endpoint belongs to", backed_up=True),
    Key("destination:ID", "hash", "a push destination that is not a browser", backed_up=True, permanent=True),
    Key("destinations:NAME", "hash", "the channel of each of those, by its id", backed_up=True, permanent=True),
    Key("channels", "set", "the channels that have had such a destination", backed_up=True, permanent=True),
    Key("channel:CHANNEL:all", "set", "a channel's destinations", backed_up=True, permanent=True),
    Key("channel:CHANNEL:failing", "set", "those whose last try failed", backed_up=True, permanent=True),
    Key("channel:CHANNEL:sends", "hash", "the number of tries with each result", backed_up=True, permanent=True),
    Key("push", "zset", "browsers, by when their next push is due", backed_up=False, permanent=True),
    Key("push:CHANNEL:due", "zset", "the same for another channel's destinations", backed_up=False, permanent=True),
    Key("push:ID", "zset", "a destination's queue, as KIND:ID, by when each may be sent", backed_up=False),
    Key("push:ID:rate", "string", "the number of pushes to a destination in this minute", backed_up=False),
    # Telegram and Slack
    Key("chat:CHANNEL", "hash", "a bot's name, url and fault, while a worker has its token", backed_up=False),
    Key("chat:CHANNEL:listeners", "zset", "the workers that take a bot's events, by their lease", backed_up=False),
    Key("chat:CHANNEL:accounts", "hash", "each linked account's destination", backed_up=True, permanent=True),
    Key("chat:DIGEST:code", "hash", "a link code's channel, person, options and maker, and its use", backed_up=False),
    Key("chat:DIGEST:message", "hash", "a message that shows a question (see lua/lib/chats.lua)", backed_up=False),
    Key("chat:ID:messages", "set", "a question's messages that have yet to be edited", backed_up=False),
    Key("chat:CHANNEL:open", "zset", "a channel's such messages, by when each is looked at", backed_up=False),
    # Tokens
    Key("tokens", "hash", "each token's id, by its name key", backed_up=True, permanent=True),
    Key("token:ID", "hash", "its name, list, owner, settings and times", backed_up=True, permanent=True),
    Key("token:ID:secrets", "set", "the digests of a token's secrets", backed_up=True, permanent=True),
    Key("token:ID:pending", "set", "a token's pending questions", backed_up=False),
    Key("token:ID:asked", "zset", "the same, in order (lua/lib/token_lists.lua)", backed_up=False),
    Key("token:ID:ended", "zset", "its ended questions, in order", backed_up=False),
    Key("token:ID:rate", "string", "the number of a token's asks and notices in this minute", backed_up=False),
    Key("secret:DIGEST", "string", "the token that a secret belongs to", backed_up=True, permanent=True),
    Key("secret:DIGEST:expired", "string", "exists for a year after that token has expired", backed_up=True),
    Key("owned:NAME", "set", "a person's own tokens (lua/lib/owned_tokens.lua)", backed_up=False, permanent=True),
    Key("expiring", "zset", "owned tokens, by when they expire", backed_up=False, permanent=True),
    Key("retired", "set", "the digests of secrets that are never accepted again", backed_up=True, permanent=True),
    Key("cancelling", "hash", "revokes and sessions' ends that have questions left to cancel", backed_up=True),
    # OAuth grants, which are tokens (lua/lib/grants.lua)
    Key("consent:DIGEST", "hash", "an authorization code's token and request, and its family", backed_up=False),
    Key("consents:NAME", "string", "the number of a person's consents in this minute", backed_up=False),
    Key("family:DIGEST", "hash", "the access and refresh tokens that come from one consent", backed_up=True),
    Key("token:ID:families", "zset", "a grant's families, by when each was last refreshed", backed_up=True),
    # Tokens' callbacks (lua/lib/callbacks.lua)
    Key("callback:ID", "hash", "a token's callback: its address, secret and state", backed_up=True, permanent=True),
    Key("callbacks", "zset", "the tokens that have one, by when it is next due", backed_up=False, permanent=True),
    Key("callback:ID:queue", "zset", "the ended questions that wait to be sent there", backed_up=False),
    Key("callback:ID:sending", "zset", "those that a worker has claimed, by when the claim lapses", backed_up=False),
    Key("callback:ID:failed", "set", "those whose tries have run out", backed_up=False),
    # The room that each token takes (lua/lib/usage.lua). The sweep counts it again after a restore.
    Key("usage", "hash", "each token's bytes, and those reserved for endings", backed_up=False, permanent=True),
    Key("usage:ledger", "hash", "the token and the bytes of each question and notice", backed_up=False),
    Key("usage:slices", "zset", "each token's bytes in slices of the audit trail", backed_up=False, permanent=True),
    Key("usage:unread", "hash", "each token's bytes in the entries after those", backed_up=False, permanent=True),
    Key("usage:progress", "hash", "how far the counting has got", backed_up=False, permanent=True),
    # Agents, their MCP sessions and their calls
    Key("agents", "zset", "agents, by when they were last heard from", backed_up=False),
    Key("agent:ID", "hash", "an agent's token and card", backed_up=False),
    Key("session:ID:asked", "set", "the pending questions that end with this session", backed_up=False),
    Key("session:ID:carried", "string", "how many times in a row hooks have carried its turn on", backed_up=False),
    Key("session:ID:mcp", "string", "for a session of hooks, the MCP session of the same host", backed_up=False),
    Key("session:ID:ended", "string", "exists if the session has ended", backed_up=True),
    Key("session:ID:marked", "string", "exists if the session's hooks have asked something lately", backed_up=True),
    Key("session:ID:quiet", "string", "exists if the session's log level is above debug", backed_up=True),
    Key("call:CALL", "hash", "a held call's question, heldUntil, and why it was cancelled", backed_up=False),
    # Questions
    Key("question:ID", "hash", "QUESTION_FIELDS, and more in ask.lua and the libraries that it uses", backed_up=True),
    Key("question:ID:text", "string", "what lists show of an ended question, once it is packed", backed_up=True),
    Key("pending:NAME", "zset", "a recipient's pending questions, in order", backed_up=False),
    Key("settled:NAME", "zset", "a recipient's ended questions, in order", backed_up=False),
    Key("asked", "zset", "all pending questions, by createdAt", backed_up=False),
    Key("deadlines", "zset", "all pending questions, by expiresAt", backed_up=False),
    Key("ended", "zset", "all ended questions, by settledAt", backed_up=False),
    Key("key:DIGEST", "string", "the question that an agent's `key` names", backed_up=False),
    Key("routing", "zset", "pending questions, by when an escalation step or a reminder is due", backed_up=False),
    Key("review", "zset", "recipients whose questions must be rerouted; the score is a cursor", backed_up=False),
    Key("leases", "zset", "questions, by the time until which an agent counts as waiting", backed_up=False),
    Key("unattended", "zset", "pending questions, by when they end if no agent waits for them", backed_up=False),
    Key("vigil", "string", "since when sweeps have seen an unattended question, with no break", backed_up=False),
    Key("alike:DIGEST", "set", "identical pending questions whose agent has not been given an id", backed_up=False),
    # Notices
    Key("notice:ID", "hash", "NOTICE_FIELDS, recipients, order, priority", backed_up=True),
    Key("notices:NAME", "zset", "a recipient's notices, in order", backed_up=False),
    Key("notices", "zset", "all notices, by createdAt", backed_up=False),
    # Files (lua/lib/files.lua). A backup holds those that are attached.
    Key("file:ID", "hash", "a file's owner, size, name, type and digest", backed_up=True),
    Key("file:ID:uses", "set", "the records that a file is attached to, as KIND:ID", backed_up=False),
    Key("uploads", "zset", "the files that are attached to nothing, by when they are erased", backed_up=False),
    Key("quota", "hash", "the bytes of each token's and each person's files", backed_up=False),
    # People's messages to agents (lua/lib/messages.lua)
    Key("message:ID", "hash", "a message, with where it was written and whom it is for", backed_up=True),
    Key("messages", "zset", "all messages, by the time from which their retention counts", backed_up=False),
    Key("messages:handed", "zset", "messages in a response, by when they are offered again", backed_up=False),
    Key("mailbox:ID", "zset", "an agent's or a question's uncollected messages, in order", backed_up=False),
    Key("receipt:ID", "hash", "the messages in a call's response, in case it is made again", backed_up=False),
    Key("thread:ID", "zset", "the messages on a question or a notice, or to an agent, in order", backed_up=False),
    Key("thread:ID:notices", "zset", "the notices about a question, in order", backed_up=False),
    # Packing ended questions and large notices (lua/lib/packing.lua)
    Key("packing", "zset", "records to pack, as KIND:ID, by when each is due", backed_up=False),
    Key("packing:seen", "hash", "for each kind, the last record that was looked at", backed_up=False),
)
