-- uses: tokens
-- OAuth grants. A grant is an owned token whose hash also has `client` (a digest) and `clientSite`.
--
-- Each consent starts a family of access and refresh tokens, so one grant serves the same host on several machines. A
-- family's hash has `token`, `client` (its client id's digest), `generation` (that of its newest refresh token),
-- `issuedAt`, and the digests of its two newest access tokens, `access` and `earlier`.

local MOST_FAMILIES, FAMILY_IDLE = 10, 90 * DAY

local function drop_access_token(token, digest)
  if not digest then return end
  call('DEL', key('secret', digest))
  call('SREM', key('token', token, 'secrets'), digest)
end

-- Ends a family's access and refresh tokens. The grant and its questions stay.
local function end_family(token, family)
  local access, earlier = unpack(call('HMGET', key('family', family), 'access', 'earlier'))
  drop_access_token(token, access)
  drop_access_token(token, earlier)
  call('DEL', key('family', family))
  call('ZREM', key('token', token, 'families'), family)
end

-- Forgets the families that have lapsed, and ends the least recently refreshed ones that are over the limit.
local function trim_families(token)
  local kept = 0
  for _, family in ipairs(call('ZRANGE', key('token', token, 'families'), 0, -1, 'REV')) do
    if kept < MOST_FAMILIES and exists(key('family', family)) then kept = kept + 1 else end_family(token, family) end
  end
  for _, digest in ipairs(call('SMEMBERS', key('token', token, 'secrets'))) do
    if not exists(key('secret', digest)) then drop_access_token(token, digest) end
  end
end

-- Gives a family its next access token. The one before lives out its time, since other processes of the host have it.
local function issue_access_token(token, family, generation, digest, lifetime)
  local record, families = key('family', family), key('token', token, 'families')
  local access, earlier = unpack(call('HMGET', record, 'access', 'earlier'))
  drop_access_token(token, earlier)
  if access then call('HSET', record, 'earlier', access) end
  call('HSET', record, 'token', token, 'generation', int(generation), 'issuedAt', int(now), 'access', digest)
  add_secret(token, digest)
  call('ZADD', families, int(now), family)
  call('PEXPIRE', key('secret', digest), lifetime)
  call('PEXPIRE', record, int(FAMILY_IDLE))
  call('PEXPIRE', families, int(FAMILY_IDLE))
  trim_families(token)
end
