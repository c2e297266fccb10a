#!lua flags=allow-oom
-- uses: audit owned_tokens
-- Records a person's consent under an authorization code. It makes their grant for this client, unless they have one.

local CODE_LIFETIME, MOST_IN_A_MINUTE = 5 * MINUTE, 30

local function existing_grant()
  for _, id in ipairs(call('SMEMBERS', key('owned', args.person))) do
    if call('HGET', key('token', id), 'client') == args.client then return id end
  end
end

-- Two clients may give themselves the same name, and the person may have a token of that name.
local function new_grant()
  local outcome
  local number = 0
  repeat
    number = number + 1
    local suffix = number > 1 and ' ' .. number or ''
    outcome = new_owned_token(args.id, args.person, args.label .. suffix, args.label_key .. suffix, nil,
      given_actor())
  until outcome ~= 'taken'
  if outcome == 'ok' then call('HSET', key('token', args.id), 'client', args.client, 'clientSite', args.site) end
  return outcome
end

local code = key('consent', args.code)
if exists(code) then return Result{outcome = 'ok'} end
-- The person may have lost their access since the request was checked, and must not leave a grant behind.
if not exists(key('device', given_actor().id)) then return Result{outcome = 'no_person'} end
if tonumber(call('GET', key('consents', args.person)) or 0) >= MOST_IN_A_MINUTE then
  return Result{outcome = 'too_fast'}
end
local token = existing_grant()
if not token then
  local outcome = new_grant()
  if outcome == 'too_many' then return Result{outcome = 'too_many'} end
  if outcome ~= 'ok' then return Result{outcome = 'no_person'} end
  token = args.id
end
count_this_minute(key('consents', args.person))
audit('token_authorized', given_actor(), 'name', call('HGET', key('token', token), 'name'), 'returnsTo', args.site)
call('HSET', code, 'token', token, 'request', args.request)
call('PEXPIRE', code, CODE_LIFETIME)
return Result{outcome = 'ok'}
