-- Each kernel's best time from run to run, and its ratio to the run before.
SELECT best.kernel, device_name, sizes, run_id, started_at, best.tag, variant, median_us,
       round(median_us / lag(median_us) OVER history, 3) AS ratio
FROM best JOIN runs USING (run_id)
WINDOW history AS (PARTITION BY best.kernel, device_name, sizes, timer, cache ORDER BY started_at, run_id)
ORDER BY best.kernel, device_name, sizes, started_at, run_id;
