#!lua flags=allow-oom
-- uses: questions
-- An MCP session ends, and with it the questions that it asked and did not keep.
-- Arguments: session, reason

call('SET', key('session', args.session, 'ended'), 1, 'PX', int(30 * DAY))
call('ZREM', key('agents'), args.session)
for _, id in ipairs(call('SMEMBERS', key('session', args.session, 'asked'))) do cancel(id, args.reason) end
return {'ok'}
