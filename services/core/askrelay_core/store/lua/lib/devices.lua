-- A person's devices, and their push subscriptions.

local function device_row(id) return call('HMGET', key('device', id), unpack(DEVICE_FIELDS)) end

local function is_device_of(id, person) return call('HGET', key('device', id), 'person') == person end

local function unsubscribe(id)
  local endpoint = call('HGET', key('device', id), 'endpoint')
  if endpoint then call('DEL', key('endpoint', endpoint)) end
  call('HDEL', key('device', id), 'subscription', 'endpoint', 'subscribedAt', 'claim', 'failures')
  call('DEL', key('push', id))
  call('ZREM', key('push'), id)
end

local function add_device(id, secret, person, name, lifetime)
  call('HSET', key('device', id), 'id', id, 'secret', secret, 'person', person, 'name', name,
    'createdAt', int(now), 'seenAt', int(now))
  call('PEXPIRE', key('device', id), lifetime)
  for _, other in ipairs(call('SMEMBERS', key('devices', person))) do
    if not exists(key('device', other)) then call('SREM', key('devices', person), other) end
  end
  call('SADD', key('devices', person), id)
  call('PEXPIRE', key('devices', person), lifetime)
end

local function forget_device(id, person)
  unsubscribe(id)
  call('SREM', key('devices', person), id)
  call('DEL', key('device', id))
end

-- Names the field of a question or notice that says when a device last got it, by push or on screen.
local function reached(device) return 'reached:' .. device end
