#!lua flags=allow-oom
-- An agent has been heard from. It counts as connected for an hour, or until its session ends.
-- Arguments: id, token, card (JSON, opaque)

if exists(key('session', args.id, 'ended')) then return {'ok'} end
call('HSET', key('agent', args.id), 'token', args.token, 'card', args.card)
call('PEXPIRE', key('agent', args.id), HOUR)
call('ZADD', key('agents'), int(now), args.id)
call('ZREMRANGEBYSCORE', key('agents'), '-inf', int(now - HOUR))
call('PEXPIRE', key('agents'), HOUR)
return {'ok'}
