#!lua flags=no-writes
-- Returns the request that an authorization code was made for, even if the code has been used.

return Result{request = call('HGET', key('consent', args.code), 'request')}
