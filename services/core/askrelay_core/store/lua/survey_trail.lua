#!lua flags=no-writes
-- uses: objects trail_usage
-- Returns what the archiver needs to decide on its next step with the audit trail.

local LARGE_ENTRIES, LARGE_BYTES = 1000, 1000000
local length, oldest = call('XLEN', key('audit')), call('XRANGE', key('audit'), '-', '+', 'COUNT', 1)[1]
local is_large = length >= LARGE_ENTRIES or (oldest and counted_text_bytes(oldest[1]) >= LARGE_BYTES)
return Result{now = now, tail_length = length, is_large = is_large,
  oldest_entry = oldest and oldest[1], oldest_segment = call('ZRANGE', key('segments'), 0, 0)[1],
  newest_segments = call('ZRANGE', key('segments'), -16, -1),
  is_paused = is_restoring() or exists(key('audit', 'rewrite'))}
