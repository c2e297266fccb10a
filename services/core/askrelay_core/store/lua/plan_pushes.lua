#!lua flags=allow-oom
-- uses: recipients devices
-- Owes a push for each question or notice to every subscribed device of its people that lacks it.
-- Arguments: subjects (JSON: an array of [kind, id])

for _, subject in ipairs(cjson.decode(args.subjects)) do
  local record = key(subject[1], subject[2])
  local recipients, status, created_at = unpack(call('HMGET', record, 'recipients', 'status', 'createdAt'))
  if recipients and (status == 'pending' or (not status and now - created_at < DAY)) then
    for _, person in ipairs(audience(recipients)) do
      for _, device in ipairs(call('SMEMBERS', key('devices', person))) do
        local subscribed_at = call('HGET', key('device', device), 'subscribedAt')
        if subscribed_at and tonumber(subscribed_at) <= tonumber(created_at)
            and call('HEXISTS', record, reached(device)) == 0 then
          owe_push(device, subject[1] .. ':' .. subject[2], created_at + TIME_TO_SHOW)
        end
      end
    end
  end
end
return {'ok'}
