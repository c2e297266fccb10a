#!lua flags=allow-oom
-- uses: snapshot
-- Removes what an unfinished restore left. With `run`, claims the stage for a new one.
-- Arguments: run?, own? (only if this run holds the stage)

if args.own and call('HGET', STAGE, 'run') ~= args.own then return {'ok'} end
each_name(STAGE, function(name) call('UNLINK', staged(name)) end)
call('DEL', STAGE)
if args.run then call('HSET', STAGE, 'run', args.run, 'order', 0) end
return {'ok'}
