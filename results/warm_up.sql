-- What timing the first pass alone would have reported, in the last run.
SELECT case_id, variant, sizes, block, time_ns / 1e3 AS first_us, median_us,
       round(time_ns / 1e3 / median_us, 1) AS ratio
FROM results JOIN samples USING (case_id)
WHERE run_id = (SELECT max(run_id) FROM runs) AND status = 'ok' AND seq = 0
ORDER BY ratio DESC;
