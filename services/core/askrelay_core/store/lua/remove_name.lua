#!lua flags=allow-oom
-- uses: changes destinations devices group_labels identities names people recipients revoking
-- Removes a person or a group. The sweep reroutes its pending questions afterwards. Other records may keep its key,
-- which no longer leads to any entry.

if already_applied() then return Result{outcome = 'ok'} end
local entry = entry_by_name(args.name_key)
if not entry then return Result{outcome = 'missing'} end
if entry.admin and #admins() == 1 then return Result{outcome = 'last_admin', name = entry.name} end

local was_default = default_person().key == entry.key
forget_identity(entry)
call('HDEL', key('names'), args.name_key)
call('HSET', key('removed'), entry.key, cjson.encode(entry))
record_change(entry.kind .. '_removed', entry.name)
revoke_tokens_of(entry.key, given_actor())
queue_rerouting(entry.key)
free_label(entry.key)

for _, group in ipairs(call('SMEMBERS', key('groups', entry.key))) do leave(entry.key, group) end
for _, member in ipairs(call('SMEMBERS', key('members', entry.key))) do
  leave(member, entry.key)
  emit('resync', member)
end
for _, destination in ipairs(destinations_of(entry.key)) do remove_destination(destination, given_actor()) end
for _, device in ipairs(call('SMEMBERS', key('devices', entry.key))) do forget_device(device, entry.key) end
call('ZREM', key('away'), entry.key)
call('ZREM', key('quiet'), entry.key)
call('PUBLISH', ACCESS_CHANNEL, entry.key)

-- An escalation step that led to this name now leads to the step after it, if there is one.
for _, other in ipairs(all_entries()) do
  if other.next == entry.key then
    other.next, other.after = entry.next, entry.next and other.after
    save_entry(other)
    if other.next then
      record_change('escalation_set', other.name, 'to', json_array(names_of({other.next})), 'afterMs', int(other.after))
    else
      record_change('escalation_removed', other.name)
    end
  end
end

if was_default then call('HSET', key('meta'), 'heir', admins()[1]) end
if not is_team() then emit('resync', '') end
return Result{outcome = 'ok', new_default = was_default and default_person().name}
