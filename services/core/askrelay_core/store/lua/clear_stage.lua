#!lua flags=allow-oom
-- uses: snapshot
-- Removes what an unfinished restore left. With `run`, claims the stage for a new one.
-- Arguments: run?, own? (only if this run holds the stage)

if args.own and call('HGET', STAGE, 'run') ~= args.own then return {'ok'} end
if forbidden_command() then return {'forbidden', forbidden_command()} end
clear_stage()
if args.run then call('HSET', STAGE, 'run', args.run, 'order', 0, 'at', int(now)) end
return {'ok'}
