#!lua flags=allow-oom
-- uses: changes destinations devices identities invitations recipients revoking
-- Acts on what the provider has said of an account. A sign-in that is refused has no claim, and always counts.

local EVENTS = {lapsed = 'sign_in_lapsed', suspended = 'access_suspended', refused = 'access_ended'}

local record, entry = key('identity', args.id), entry_of_identity(args.id)
if not entry or (args.claim and call('HGET', record, 'claim') ~= args.claim) then return end
call('HDEL', record, 'claim', 'fault')
if not args.in_doubt then call('HDEL', record, 'inDoubt') end
if args.fault then call('HSET', record, 'fault', args.fault) end
call('ZADD', key('rechecks'), 'XX', int(now + args.recheck_after), args.id)

local state, reason, before = args.state, args.reason, entry.signOn.state
-- If the list has been edited since it admitted them, the edit may be a mistake. Revoking could not be undone.
if state == 'suspended' and (before == 'refused' or entry.signOn.list == args.list) then state = 'refused' end
if before == 'suspended' and state ~= 'admitted' and state ~= 'refused' then
  local is_over = not args.fault and now - entry.signOn.suspendedAt >= tonumber(args.suspension)
  state, reason = is_over and 'refused' or nil, reason or 'not_allowed'
end

if state == 'admitted' then
  call('HSET', record, 'confirmedAt', int(now))
  entry.signOn.list = args.list
elseif not state or state == before then
  return
else
  record_change(EVENTS[state], entry.name, 'reason', reason)
  if state ~= 'lapsed' then
    for _, destination in ipairs(destinations_of(entry.key)) do remove_destination(destination, given_actor()) end
  end
  if state == 'refused' then
    revoke_tokens_of(entry.key, given_actor())
    drop_grant(args.id)
  end
  for _, device in ipairs(call('SMEMBERS', key('devices', entry.key))) do forget_device(device, entry.key) end
  drop_invitation(entry.key)
  call('PUBLISH', ACCESS_CHANNEL, entry.key)
end
entry.signOn.state, entry.signOn.suspendedAt = state, state == 'suspended' and now or nil
if args.standing then follow_provider(entry, args.standing) else save_entry(entry) end
