-- Cases whose output in a rerun is not bit for bit that of the original.
SELECT runs.run_id, rerun_of, new.variant, new.sizes, new.declared,
       old.output_hash AS old_hash, new.output_hash AS new_hash
FROM runs
JOIN results AS new USING (run_id)
JOIN results AS old ON old.run_id = rerun_of AND old.size_index = new.size_index AND old.ordinal = new.ordinal
WHERE new.output_hash != old.output_hash;
