-- Throughput against the size called n, in the last run.
SELECT device_name, variant, sizes ->> 'n' AS n, sizes, min(median_us) AS median_us, gb_per_s, items_per_s
FROM results
WHERE run_id = (SELECT max(run_id) FROM runs) AND status = 'ok'
GROUP BY device_name, variant, sizes
ORDER BY device_name, variant, n;
