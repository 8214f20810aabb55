-- Whether the device slowed during the last run: each round's times relative to their cases' medians.
SELECT device, sizes, round, count(*) AS samples, round(avg(time_ns / 1e3 / median_us), 4) AS relative_time
FROM results JOIN samples USING (case_id)
WHERE run_id = (SELECT max(run_id) FROM runs) AND status = 'ok' AND NOT warmup
GROUP BY device, size_index, round;
