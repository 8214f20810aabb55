-- The best block shape of each variant at each size, in the last run.
SELECT device_name, sizes, variant, block, params, min(median_us) AS median_us
FROM results
WHERE run_id = (SELECT max(run_id) FROM runs) AND status = 'ok'
GROUP BY device_name, sizes, variant
ORDER BY device_name, size_index, median_us;
