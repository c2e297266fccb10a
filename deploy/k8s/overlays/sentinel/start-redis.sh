#!/bin/sh
# Starts Redis in the role that most Sentinels give it, once that role is safe to take.
# Needs SELF, SENTINELS and REDISCLI_AUTH, and the data folder as its working folder. Arguments go to Redis.
set -eu
trap 'exit 0' TERM

# The Sentinels refuse to promote a replica that was cut off long ago, so a failover may never come.
PATIENCE_SECONDS=60

ask() {
  timeout 2 redis-cli --raw -h "$@" 2>/dev/null || true
}

# A Sentinel's reply is names and values on alternate lines.
field() {
  sed -n "/^$1\$/{n;p;}"
}

# Sets `primary` (empty with no majority), `flags` and `replicas`, from every Sentinel that answers.
survey() {
  votes='' flags='' replicas='' count=0
  for sentinel in $SENTINELS; do
    view=$(ask "$sentinel" -p 26379 sentinel master askrelay)
    votes="$votes $(echo "$view" | field ip)"
    flags="$flags $(echo "$view" | field flags)"
    replicas="$replicas $(ask "$sentinel" -p 26379 sentinel replicas askrelay | field ip)"
    count=$((count + 1))
  done
  primary=''
  for vote in $votes; do
    if [ "$(echo "$votes" | tr ' ' '\n' | grep -cxF "$vote")" -gt $((count / 2)) ]; then primary=$vote; fi
  done
}

flagged() {
  echo "$flags" | grep -q "$1"
}

has_replicas() {
  echo "$replicas" | grep -q '[^[:space:]]'
}

a_replica_runs() {
  for replica in $replicas; do
    if [ "$(ask "$replica" ping)" = PONG ]; then return 0; fi
  done
  return 1
}

# Prints why this pod must not start yet, or nothing.
obstacle() {
  if [ -z "$primary" ]; then
    echo "most Sentinels do not name one primary"
  elif flagged failover_in_progress; then
    echo "a failover is in progress"
  elif [ "$primary" != "$SELF" ]; then
    # A restarted replica may be behind, and would be promoted if it ran while the primary did not.
    if flagged o_down || [ "$(ask "$primary" role | head -n 1)" != master ]; then
      echo "the primary, $primary, is not up"
    fi
  elif [ ! -d appendonlydir ] && has_replicas; then
    echo "this pod is named primary but has no data, and its replicas would copy that"
  elif a_replica_runs && [ "$(date +%s)" -lt "$patient_until" ]; then
    # The Sentinels may be about to promote one. Writes confirmed here meanwhile would be lost.
    echo "this pod was the primary, and a replica should take over"
  fi
}

patient_until=$(($(date +%s) + PATIENCE_SECONDS)) reported=''
while survey && reason=$(obstacle) && [ -n "$reason" ]; do
  if [ "$reason" != "$reported" ]; then echo "Waiting: $reason."; fi
  reported=$reason
  sleep 1
done

role=''
if [ "$primary" != "$SELF" ]; then role="replicaof $primary 6379"; fi

# On stdin, so that no file keeps a role for the next start.
exec redis-server - "$@" <<END
include $(dirname "$0")/redis.conf
requirepass "$REDISCLI_AUTH"
masterauth "$REDISCLI_AUTH"
replica-announce-ip $SELF
min-replicas-to-write 1
repl-diskless-sync-delay 0
$role
END
