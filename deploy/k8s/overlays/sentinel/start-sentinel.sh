#!/bin/sh
# Starts a Sentinel with what it knew before, else with what another Sentinel knows.
# Needs SELF, SENTINELS, FIRST_PRIMARY and REDISCLI_AUTH, and the data folder as its working folder.
# Arguments go to Redis.
set -eu
umask 077

known_primary() {
  for sentinel in $SENTINELS; do
    timeout 2 redis-cli -e --raw -h "$sentinel" -p 26379 sentinel get-master-addr-by-name askrelay 2>/dev/null && return
  done
  echo "$FIRST_PRIMARY"
}

{
  echo "sentinel resolve-hostnames yes"
  echo "sentinel announce-hostnames yes"
  echo "sentinel announce-ip $SELF"
  # The same id after a lost volume, or the others would count this Sentinel twice and need more votes.
  echo "sentinel myid $(printf %s "$SELF" | sha1sum | cut -c 1-40)"
  if [ -f sentinel.conf ]; then
    # Only what it has learned is kept, so that a changed setting or password takes effect.
    grep -E '^sentinel (monitor|known-replica|known-sentinel|(config|leader|current)-epoch) ' sentinel.conf
  else
    echo "sentinel monitor askrelay $(known_primary | head -n 1) 6379 2"
  fi
  echo "sentinel down-after-milliseconds askrelay 5000"
  echo "sentinel failover-timeout askrelay 10000"
  echo "sentinel auth-pass askrelay \"$REDISCLI_AUTH\""
  echo "requirepass \"$REDISCLI_AUTH\""
} >sentinel.conf.new
sync sentinel.conf.new
mv sentinel.conf.new sentinel.conf

exec redis-server sentinel.conf --sentinel "$@"
