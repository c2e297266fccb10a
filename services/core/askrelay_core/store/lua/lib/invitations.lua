-- uses: recipients
-- A lasting invitation is a pairing with no short code. A person has at most one, which `code:NAME:invitation` names.

-- A code is valid only while the device that made it would still be allowed to make it.
local function may_invite(maker, person)
  local makers_person = call('HGET', key('device', maker), 'person')
  local inviter = makers_person and entry_by_key(makers_person)
  return inviter and (inviter.admin or inviter.key == person)
end

-- Returns when a person's lasting invitation ends, or nil if they have none that would work.
local function invited_until(person)
  local digest = call('GET', key('code', person, 'invitation'))
  if not digest then return nil end
  local invited, maker = unpack(call('HMGET', key('code', digest), 'person', 'madeOn'))
  if invited and (not maker or may_invite(maker, person)) then return call('PEXPIRETIME', key('code', digest)) end
end

-- Ends a person's lasting invitation. Returns whether they had one that was not yet used.
local function drop_invitation(person)
  local digest = call('GETDEL', key('code', person, 'invitation'))
  return digest and call('DEL', key('code', digest)) == 1
end
