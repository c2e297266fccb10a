#!lua flags=allow-oom
-- uses: changes destinations devices identities invitations recipients revoking
-- Acts on what the provider has said of an account. A sign-in that is refused has no claim, and always counts.

local record, entry = key('identity', args.id), entry_of_identity(args.id)
if not entry or (args.claim and call('HGET', record, 'claim') ~= args.claim) then return end
call('HDEL', record, 'claim', 'fault')
if not args.in_doubt then call('HDEL', record, 'inDoubt') end
if args.fault then call('HSET', record, 'fault', args.fault) end
call('ZADD', key('rechecks'), 'XX', int(now + args.recheck_after), args.id)

if args.state == 'admitted' then
  call('HSET', record, 'confirmedAt', int(now))
elseif not args.state or args.state == entry.signOn.state then
  return
else
  record_change(args.state == 'refused' and 'access_ended' or 'sign_in_lapsed', entry.name, 'reason', args.reason)
  if args.state == 'refused' then
    for _, destination in ipairs(destinations_of(entry.key)) do remove_destination(destination, given_actor()) end
    revoke_tokens_of(entry.key, given_actor())
    drop_grant(args.id)
  end
  for _, device in ipairs(call('SMEMBERS', key('devices', entry.key))) do forget_device(device, entry.key) end
  drop_invitation(entry.key)
  call('PUBLISH', ACCESS_CHANNEL, entry.key)
end
entry.signOn.state = args.state
if args.standing then follow_provider(entry, args.standing) else save_entry(entry) end
